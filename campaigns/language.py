"""The language variant that has a campaign's title for the GM.

A campaign whose vocabulary has `gm = "time"` activates `fr-x-time` instead of `fr`. Every message
then follows, as does every cache that is keyed by language. `tooling/catalogues.py` compiles the
variants.
"""

from typing import get_args

from django.conf import settings
from django.utils import translation

from campaigns.cache import Snapshot
from campaigns.selectors import get_campaign
from campaigns.vocabulary import DEFAULT_VOCABULARY, GmTitle

# Starts a BCP 47 private-use subtag.
VARIANT_SEPARATOR = "-x-"


def get_base_language(language: str = "") -> str:
    """Return `language`, by default the active one, without its variant."""
    language = language or translation.get_language() or settings.LANGUAGE_CODE
    return language.partition(VARIANT_SEPARATOR)[0]


def get_language_variant(gm_title: GmTitle, language: str = "") -> str:
    """Return the variant of `language`, by default the active one, that uses `gm_title`."""
    suffix = "" if gm_title == DEFAULT_VOCABULARY.gm else VARIANT_SEPARATOR + gm_title
    return get_base_language(language) + suffix


def get_campaign_language(snapshot: Snapshot, language: str = "") -> str:
    """Return the campaign's variant of `language`, by default the active one."""
    return get_language_variant(get_campaign(snapshot).vocabulary.gm, language)


def list_language_variants() -> list[str]:
    return [
        get_language_variant(gm_title, code)
        for code, _name in settings.LANGUAGES
        for gm_title in get_args(GmTitle)
    ]


def use_campaign_language(snapshot: Snapshot) -> translation.override:
    """Return a context manager that activates the campaign's variant of the active language."""
    return translation.override(get_campaign_language(snapshot))
