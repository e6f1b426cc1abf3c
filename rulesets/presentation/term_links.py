"""Links to a term on the rules page. `static/js/definitions.js` opens them in a popover."""

from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from rulesets.presentation.display_names import Term


def format_term_link(term: Term, label: str = "") -> SafeString:
    """Return a link with the text `label`, or else the name of `term`."""
    return format_html(
        '<a class="term" href="{}#{}" target="_blank" aria-haspopup="dialog" data-term="{}"'
        ' data-definition="{}">{}</a>',
        reverse("rules"),
        term.anchor,
        term.name,
        term.explanation,
        label or term.name,
    )
