"""Each catalogue has exactly the extracted messages, with their placeholders and markup."""

import re
from collections import Counter

import pytest
from django.utils import translation

from tooling.catalogues import LOCALE_DIR, list_po_files, read_catalogue
from tooling.messages import get_plural_forms, list_untranslated_messages

PLACEHOLDER_REGEX = r"%(?:\(\w+\))?[sd%]|%"
# Templates do not escape translations, so an extra quote or bracket would reach the HTML.
MARKUP_REGEX = r'</?\w[^<>]*>|\[\[|\]\]|\*+|\{\w*\}|\n|[<>&"]'
PRESERVED_PATTERN = re.compile(f"{PLACEHOLDER_REGEX}|{MARKUP_REGEX}")

ENGLISH_TYPOGRAPHY_PATTERN = re.compile(r"['“”]|\.\.\.|[^\xa0][;?!»]|[^\xa0]:(?!//|\d)|«[^\xa0]")


@pytest.fixture(scope="module", params=list_po_files(), ids=lambda po_path: po_path.parts[-3])
def catalogue(request):
    return read_catalogue(request.param)


def get_message_keys(catalogue):
    return {(message.context, *get_plural_forms(message.id)) for message in catalogue if message.id}


def list_translation_pairs(catalogue):
    return [
        pair
        for message in catalogue
        if message.id
        for pair in zip(get_plural_forms(message.id), get_plural_forms(message.string), strict=True)
        if pair[1]
    ]


def test_every_configured_language_has_catalogue(settings):
    assert {"en", *(po_path.parts[-3] for po_path in list_po_files())} == set(
        dict(settings.LANGUAGES)
    )


def test_catalogue_has_no_missing_messages(catalogue, extracted_messages):
    assert get_message_keys(extracted_messages) - get_message_keys(catalogue) == set(), (
        "Run `make messages`."
    )


def test_catalogue_has_no_stale_messages(catalogue, extracted_messages):
    assert get_message_keys(catalogue) - get_message_keys(extracted_messages) == set(), (
        "Run `make messages`."
    )
    assert not catalogue.obsolete


def test_catalogue_has_no_untranslated_or_fuzzy_messages(catalogue):
    assert [message.id for message in list_untranslated_messages(catalogue)] == []


def test_translations_preserve_placeholders_and_markup(catalogue):
    def count_preserved_tokens(text):
        return Counter(PRESERVED_PATTERN.findall(text))

    assert [
        translated
        for source, translated in list_translation_pairs(catalogue)
        if count_preserved_tokens(translated) != count_preserved_tokens(source)
    ] == []


def test_gettext_returns_every_translation(catalogue):
    def get_django_translations(message):
        prefix, context = ("p", [message.context]) if message.context else ("", [])
        if message.pluralizable:
            plural = getattr(translation, f"n{prefix}gettext")
            return [plural(*context, *message.id, count) for count in (1, 2)]
        return [getattr(translation, f"{prefix}gettext")(*context, message.id)]

    with translation.override(str(catalogue.locale)):
        assert [
            message.id
            for message in catalogue
            if message.id and get_django_translations(message) != get_plural_forms(message.string)
        ] == []


def test_french_catalogue_uses_french_punctuation():
    french = list_translation_pairs(read_catalogue(LOCALE_DIR / "fr/LC_MESSAGES/django.po"))

    assert [
        translated
        for _source, translated in french
        if ENGLISH_TYPOGRAPHY_PATTERN.search(translated)
    ] == []
