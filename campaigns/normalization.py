"""Removes case, accents and punctuation from text, independently of the database."""

import unicodedata
from contextlib import suppress

# Replaces an apostrophe. It is whitespace to `str.split` and `re`, so it separates words.
APOSTROPHE_SEPARATOR = "\x1f"

# Replacements that Unicode decomposition does not provide.
_REPLACEMENTS = {
    "æ": "ae",
    "œ": "oe",
    "þ": "th",
    "ð": "d",
    "ı": "i",
    "ŋ": "n",
    "ى": "ي",
    "ة": "ه",
    **dict.fromkeys("'‘’ʼʻ", APOSTROPHE_SEPARATOR),
    "ـ": "",
    "\N{ZERO WIDTH SPACE}": " ",
    "\n": "\n",
}
_UNSPACED_SCRIPTS = (
    "CJK",
    "IDEOGRAPHIC",
    "HIRAGANA",
    "KATAKANA",
    "THAI",
    "LAO",
    "KHMER",
    "MYANMAR",
    "YI",
)


class _TranslationTable(dict[int, str]):
    def __missing__(self, code_point: int) -> str:
        casefolded = unicodedata.normalize("NFKD", chr(code_point)).casefold()
        decomposed = unicodedata.normalize("NFKD", casefolded)
        # A spacing accent decomposes to a space and a mark, and stays a separator.
        self[code_point] = "".join(map(_normalize_character, decomposed))
        return self[code_point]


_translation_table = _TranslationTable()


def normalize_for_search(text: str) -> str:
    """Return `text` as space-separated words. In scripts without spaces, each character is a word.

    Characters are mapped independently, so an index in the result can be mapped back to `text`.
    """
    return text.translate(_translation_table)


def remove_apostrophes(normalized_text: str) -> str:
    """Join the words that an apostrophe separates: "miller s" becomes "millers"."""
    return normalized_text.replace(APOSTROPHE_SEPARATOR, "")


def list_normalized_forms(text: str) -> list[str]:
    """Return `text` normalized and, if it has apostrophes, also normalized without them."""
    normalized = normalize_for_search(text)
    if APOSTROPHE_SEPARATOR not in normalized:
        return [normalized]
    return [normalized, remove_apostrophes(normalized)]


def list_name_keys(name: str) -> list[str]:
    """Return the key of each normalized form of `name`. Two names match if they share a key."""
    keys = [" ".join(form.split()) or name.strip() for form in list_normalized_forms(name)]
    return keys[:1] if keys[0] == keys[-1] else keys


def compute_name_key(name: str) -> str:
    """Return a key that is equal for spellings of `name` that differ in case or accents."""
    return " ".join(normalize_for_search(name).split()) or name.strip()


def _normalize_character(letter: str) -> str:
    name = unicodedata.name(letter, "")
    category = unicodedata.category(letter)
    if letter in _REPLACEMENTS:
        return _REPLACEMENTS[letter]
    if unicodedata.combining(letter) or category == "Cf" or name.startswith("VARIATION"):
        return ""
    if category == "So":
        return f" {letter} "
    if category[0] not in "LMN":
        return " "
    return f" {letter} " if name.startswith(_UNSPACED_SCRIPTS) else _get_base_letter(letter, name)


def _get_base_letter(letter: str, name: str) -> str:
    """Strip strokes and hooks, which do not decompose, by name: ø is "… LETTER O WITH STROKE"."""
    with suppress(KeyError):
        return unicodedata.lookup(name.partition(" WITH ")[0]).casefold()
    return letter
