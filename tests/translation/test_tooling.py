"""`make messages` extracts the messages that Django looks up, and keeps existing translations."""

import pytest
from django.template import engines
from django.utils import translation

from tests.translation import pseudo_locale
from tooling.extraction import extract_messages
from tooling.messages import list_untranslated_messages, read_catalogue, update_catalogue

CATALOGUE = """
msgid ""
msgstr ""
"Language: fr\\n"
"Content-Type: text/plain; charset=utf-8\\n"

msgid "Open the Bets"
msgstr "Ouvrir les Mises"

msgid "Reveal the dice"
msgstr "Révéler les dés"

msgid "Quick roll"
msgstr "Tirage rapide"
"""


def extract_from_file(root, name, text):
    (root / name).parent.mkdir(exist_ok=True)
    (root / name).write_text(text, encoding="utf-8")
    return extract_messages(root)


@pytest.mark.parametrize(
    ("template", "english"),
    [
        ('{% translate "100% sure" %}', "100% sure"),
        ("{% blocktranslate %}{{ dice }}% even{% endblocktranslate %}", "2% even"),
        ("{% blocktranslate trimmed %}\n  Two\n  lines\n{% endblocktranslate %}", "Two lines"),
        ("{% blocktranslate %}Two\n  lines{% endblocktranslate %}", "Two\n  lines"),
        ('{% translate "Bet" context "verb" %}', "Bet"),
        (
            '{% blocktranslate count dice=dice context "pool" %}die{% plural %}dice'
            "{% endblocktranslate %}",
            "dice",
        ),
        ('{{ nothing|default:_("Untitled") }}', "Untitled"),
        ('{{ nothing|default:_("Untitled")|cut:"(" }}', "Untitled"),
        ('{% firstof nothing _("The GM’s") %}', "The GM’s"),
        ("""  {% translate "It's" %}\n {% translate 'here' %}""", "  It's\n here"),
    ],
)
def test_extracted_template_message_matches_runtime_lookup(template, english, tmp_path, settings):
    pseudo_locale.install_pseudo_locale(
        extract_from_file(tmp_path, "templates/page.html", template), settings, tmp_path
    )

    with translation.override(pseudo_locale.LANGUAGE):
        page = engines["django"].from_string(template).render({"dice": 2})

    assert page == pseudo_locale.pseudo_translate(english)


def test_extract_messages_includes_lazy_calls_contexts_and_comments(tmp_path):
    code = """
# Translators: a verb.
pgettext_lazy("button", "Bet")
ngettext_lazy("die", "dice", "count")
gettext_lazy("Two " "halves")
"""
    _header, *messages = extract_from_file(tmp_path, "sheets/words.py", code)

    assert [(message.context, message.id, message.auto_comments) for message in messages] == [
        ("button", "Bet", ["Translators: a verb."]),
        (None, ("die", "dice"), []),
        (None, "Two halves", []),
    ]


def test_update_catalogue_keeps_unchanged_and_flags_changed_messages(tmp_path):
    po_path = tmp_path / "django.po"
    po_path.write_text(CATALOGUE, encoding="utf-8")
    code = '_("Open the Bets")\n_("Reveal all the dice")\n_("Chaos")'

    update_catalogue(po_path, extract_from_file(tmp_path, "sheets/words.py", code))

    catalogue = read_catalogue(po_path)
    assert {message.id: message.string for message in catalogue if message.id} == {
        "Open the Bets": "Ouvrir les Mises",
        "Reveal all the dice": "Révéler les dés",
        "Chaos": "",
    }
    assert [message.id for message in list_untranslated_messages(catalogue)] == [
        "Reveal all the dice",
        "Chaos",
    ]

    original_bytes = po_path.read_bytes()
    update_catalogue(po_path, extract_from_file(tmp_path, "sheets/words.py", f"\n\n{code}"))
    assert po_path.read_bytes() == original_bytes
