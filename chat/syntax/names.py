"""Matches the names of seats and characters in typed text, in any case and without accents."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from campaigns.normalization import list_name_keys

MAX_NAME_LENGTH = 120

_WORD_PATTERN = re.compile(r"\S+")
_QUOTED_NAME_PATTERN = re.compile(r'@?(?:"([^"\n]+)"|“([^”\n]+)”|«([^»\n]+)»|\[([^\]\n]+)\])[,:]?')


@dataclass(frozen=True)
class Addressee:
    """A seat or a character, with the seats that a message to it reaches."""

    name: str
    seat_uids: frozenset[str]


class NameIndex:
    def __init__(self, addressees: Iterable[Addressee]) -> None:
        self._addressees_by_key: dict[str, set[Addressee]] = defaultdict(set)
        for addressee in addressees:
            for key in list_name_keys(addressee.name):
                self._addressees_by_key[key].add(addressee)

    def find_addressees(self, name: str) -> frozenset[Addressee]:
        matches = (self._addressees_by_key.get(key, ()) for key in list_name_keys(name))
        return frozenset().union(*matches)


class RecipientMatch(NamedTuple):
    addressees: frozenset[Addressee]
    message: str


def list_recipient_matches(argument: str, index: NameIndex) -> list[RecipientMatch]:
    """Return every way to read `argument` as a name followed by a message, shortest name first."""
    matches: dict[frozenset[Addressee], RecipientMatch] = {}
    for name, message in _iter_name_splits(argument):
        if addressees := index.find_addressees(name):
            # Punctuation after a name matches it again, and belongs to the message.
            matches.setdefault(addressees, RecipientMatch(addressees, message.lstrip()))
    return list(matches.values())


def _iter_name_splits(argument: str) -> Iterator[tuple[str, str]]:
    if quoted_name := _QUOTED_NAME_PATTERN.match(argument):
        yield "".join(quoted_name.groups("")), argument[quoted_name.end() :]
        return
    for word in _WORD_PATTERN.finditer(argument.partition("\n")[0]):
        if word.end() > MAX_NAME_LENGTH:
            return
        yield argument[: word.end()], argument[word.end() :]
