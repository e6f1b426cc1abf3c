"""The yes/no oracle: one percentile die against the chance of a Yes."""

import re
from typing import Literal

from campaigns.normalization import compute_name_key

Answer = Literal["yes_and", "yes", "yes_but", "no_but", "no", "no_and"]

MIN_CHANCE = 1
EVEN_CHANCE = 50
MAX_CHANCE = 99
# This share of each answer's faces gives its "and", and as many its "but".
_QUALIFIED_SHARE_DIVISOR = 5
# English words, then French ones, as `compute_name_key` returns them.
_CHANCES_BY_WORDS = {
    "very unlikely": 10,
    "unlikely": 25,
    "likely": 75,
    "very likely": 90,
    "tres improbable": 10,
    "improbable": 25,
    "probable": 75,
    "tres probable": 90,
}
_PERCENTAGE_PATTERN = re.compile(r"([0-9]{1,9})\s*%[\s:,]*(.*)", re.DOTALL)


def compute_answer(chance: int, face: int) -> Answer:
    """Return the answer for a `face` from 1 to 100, if a Yes has `chance` percent."""
    if face <= chance:
        margin = chance // _QUALIFIED_SHARE_DIVISOR
        if face <= margin:
            return "yes_and"
        return "yes_but" if face > chance - margin else "yes"
    margin = (100 - chance) // _QUALIFIED_SHARE_DIVISOR
    if face > 100 - margin:
        return "no_and"
    return "no_but" if face <= chance + margin else "no"


def parse_question(text: str) -> tuple[int, str]:
    """Return the chance that starts `text`, as in "70%" or "likely", and the rest of `text`."""
    words = text.split()
    if match := _PERCENTAGE_PATTERN.fullmatch(" ".join(words)):
        return int(match[1]), match[2]
    for word_count in (1, 2):
        if chance := _CHANCES_BY_WORDS.get(compute_name_key(" ".join(words[:word_count]))):
            return chance, " ".join(words[word_count:]).lstrip(":, ")
    return EVEN_CHANCE, " ".join(words)
