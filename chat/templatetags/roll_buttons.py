"""Turns `/roll …` in a code span of a journal page into a button."""

import re
from html import unescape

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from campaigns.slash_commands import SlashCommand, parse_command_line

register = template.Library()

# Every other tag is matched whole, so that no match starts inside an attribute's value.
_TAG_PATTERN = re.compile(
    r'<pre><code[^<>]*>|<code>(?P<code>[^<]*)</code>|<(?:[^<>"]++|"[^"]*+")*+>'
)
_RESTRICTED_CLASS_PATTERN = re.compile(r' class="[^"]*\b(?:comment|secret)\b')


@register.filter
def add_roll_buttons(html: SafeString, readers: str) -> SafeString:
    """`html` is sanitized Markdown. Every roll is secret unless `readers` is "table"."""
    # For the page, then each open `div` or `span`: whether it is kept from part of the table.
    restrictions = [readers != "table"]

    def replace_tag(match: re.Match[str]) -> str:
        if match[0].startswith(("<div", "<span")):
            restrictions.append(bool(_RESTRICTED_CLASS_PATTERN.search(match[0])))
        elif match[0] in ("</div>", "</span>"):
            restrictions.pop()
        line = parse_command_line(unescape(match["code"] or ""))
        if not (line and line.argument):
            return match[0]
        if line.command not in (SlashCommand.ROLL, SlashCommand.SECRET_ROLL):
            return match[0]
        is_secret = any(restrictions) or line.command == SlashCommand.SECRET_ROLL
        template_context = {"text": line.argument, "secret": is_secret}
        return render_to_string("chat/oracles.html#page_button", template_context)

    return mark_safe(_TAG_PATTERN.sub(replace_tag, html)) if "<code>/" in html else html
