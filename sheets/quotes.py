"""Quotes of a character's name and of the entries of its sheet."""

from campaigns.value_types import Quote
from campaigns.visibility.quotes import build_quote
from campaigns.visibility.sources import build_source_ref
from sheets.models import Character

ENTRY_SOURCE_KIND = "entry"


def build_entry_source_ref(character_uid: str, entry_id: str) -> str:
    return f"{ENTRY_SOURCE_KIND}:{character_uid}:{entry_id}"


def quote_name(character_uid: str, name: str) -> Quote:
    return build_quote(name, build_source_ref(Character, character_uid))


def quote_entry(character_uid: str, entry_id: str, wording: str) -> Quote:
    return build_quote(wording, build_entry_source_ref(character_uid, entry_id))
