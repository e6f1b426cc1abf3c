"""A pseudo-translation into Greek letters, so that any Latin letter on a page is untranslated text.

It uses the Greek locale, in which Django's own dates and errors also have no Latin letters.
"""

import re
import string

from babel.messages import Catalog
from babel.messages.pofile import write_po

from tooling.catalogues import compile_catalogues
from tooling.messages import get_plural_forms

LANGUAGE = "el"

_GREEK_LETTERS = "αβψδεφγηιξκλμνοπάρστθωέχυζ"
_TRANSLATION_TABLE = str.maketrans(string.ascii_letters, _GREEK_LETTERS + _GREEK_LETTERS.upper())
_PRESERVED_PATTERN = re.compile(r"(%(?:\(\w+\))?[sd%]|<[^<>]*>)")


def pseudo_translate(text):
    parts = _PRESERVED_PATTERN.split(text)
    parts[::2] = [part.translate(_TRANSLATION_TABLE) for part in parts[::2]]
    return "".join(parts)


def install_pseudo_locale(extracted_messages, settings, locale_dir):
    catalogue = Catalog(locale=LANGUAGE, fuzzy=False)
    for message in extracted_messages:
        if message.id:
            translations = tuple(map(pseudo_translate, get_plural_forms(message.id)))
            catalogue.add(
                message.id,
                translations if message.pluralizable else translations[0],
                context=message.context,
            )
    po_path = locale_dir / LANGUAGE / "LC_MESSAGES/django.po"
    po_path.parent.mkdir(parents=True)
    with po_path.open("wb") as file:
        write_po(file, catalogue)
    compile_catalogues(locale_dir)
    settings.LOCALE_PATHS = [locale_dir]
    settings.LANGUAGES = [*settings.LANGUAGES, (LANGUAGE, "Ελληνικά")]
