"""Generates pseudo-words with a Zipf frequency distribution."""

from itertools import accumulate
from random import Random

from campaigns.models.campaign import UID_LENGTH

VOCABULARY_SIZE = 20_000
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_ZIPF_CUMULATIVE_WEIGHTS = list(accumulate(1 / rank for rank in range(1, VOCABULARY_SIZE + 1)))


class TextGenerator:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        # Ordered by descending frequency.
        self.words = [
            self._generate_word(self.random.randint(2, 4)) for _ in range(VOCABULARY_SIZE)
        ]
        self.names: list[str] = []

    def generate_name(self) -> str:
        """Return a name of `UID_LENGTH` characters, so that `RowCopier` replaces it like a uid."""
        self.names.append(self._generate_word(UID_LENGTH // 2).capitalize())
        return self.names[-1]

    def generate_line(self, word_count: int = 5) -> str:
        words = self.random.choices(self.words, cum_weights=_ZIPF_CUMULATIVE_WEIGHTS, k=word_count)
        return " ".join(words).capitalize()

    def generate_post(self) -> str:
        """Return about thirty words."""
        sentences = range(self.random.randint(1, 5))
        return " ".join(f"{self.generate_line(self.random.randint(4, 16))}." for _ in sentences)

    def generate_page(self) -> str:
        """Return about three hundred words, with links."""
        return "\n\n".join(
            f"## {self.generate_line(3)}\n\n{self._generate_linked_paragraph()}" for _ in range(5)
        )

    def _generate_linked_paragraph(self) -> str:
        link = f"[[{self.random.choice(self.names)}]]"
        return f"{self.generate_post()} {link} *{self.generate_line(2)}* {self.generate_post()}"

    def _generate_word(self, syllable_count: int) -> str:
        return "".join(self.random.choices(_SYLLABLES, k=syllable_count))
