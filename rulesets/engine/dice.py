"""Sources of die faces: a random generator, a fixed sequence, or typed text."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from random import Random

from rulesets.engine.errors import RulesError

DiceRoller = Callable[[int], int]
"""Takes a die size and returns one face."""

_DIE_GLYPH_TRANSLATION = str.maketrans(
    {glyph: f" {face} " for face, glyph in enumerate("⚀⚁⚂⚃⚄⚅", start=1)}
)
_CONJUNCTIONS = {"and", "et"}


def build_random_dice(generator: Random) -> DiceRoller:
    return lambda size: generator.randrange(size) + 1


class ScriptedDice:
    """Returns `faces` in order, and raises `RulesError` when they are exhausted."""

    def __init__(self, faces: Iterable[int]) -> None:
        self.faces = tuple(faces)
        self.used_count = 0

    def __call__(self, size: int) -> int:
        if self.used_count == len(self.faces):
            raise RulesError("missing_draws", given=len(self.faces))
        self.used_count += 1
        return validate_face(self.faces[self.used_count - 1], size)


def validate_face(face: int, size: int) -> int:
    if not 1 <= face <= size:
        raise RulesError("face_out_of_range", face=face, size=size)
    return face


def parse_faces(text: str, count: int, size: int) -> tuple[int, ...]:
    """Parse `count` faces from `6,5,4`, `6 4 1`, `641`, `2·3·6` or any other punctuation."""
    tokens = _split_numbers(text)
    digits = "".join(tokens)
    has_short_tokens = all(len(token) <= 2 for token in tokens)
    could_be_faces = has_short_tokens and (size > 9 or len(tokens) == count > 1)
    # "12" is one die or two, depending on `count`. In "12 5" on a D12 it is one.
    is_separated = could_be_faces and len(tokens) > 1 and max(map(int, tokens)) <= size
    if not is_separated and (len(digits) == count or not could_be_faces):
        tokens = list(digits)
    if len(tokens) != count:
        raise RulesError("wrong_count", expected=count, given=len(tokens))
    return tuple(validate_face(int(token), size) for token in tokens)


def parse_face_sequence(text: str, size: int) -> tuple[int, ...]:
    """Parse any number of faces. They need separators only if `size` has two digits."""
    tokens = _split_numbers(text)
    return parse_faces(text, len(tokens) if size > 9 else len("".join(tokens)), size)


def _split_numbers(text: str) -> list[str]:
    normalized = unicodedata.normalize("NFKC", text).translate(_DIE_GLYPH_TRANSLATION)
    tokens = [
        token for token in re.findall(r"[^\W_]+", normalized) if token.lower() not in _CONJUNCTIONS
    ]
    for token in tokens:
        if not token.isdecimal():
            raise RulesError("not_a_face", text=token[:20])
    return tokens
