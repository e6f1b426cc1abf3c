"""Removes markup for excerpts and search terms. It never decides what is a link or an image."""

import re

from django.utils.text import Truncator

from campaigns.bounded_cache import MEGABYTE, cache_by_size
from campaigns.markdown.mentions import MENTION_PATTERN
from campaigns.markdown.wiki_links import WIKI_LINK_PATTERN, parse_name_and_label

_LABEL_AND_DESTINATION_PATTERN = re.compile(r"!?\[((?:[^\[\]\n]|\[[^\[\]\n]*\])*+)\]\([^()\n]*\)")
_MARKUP_PATTERN = re.compile(
    # The lookahead rejects most positions before any alternative is tried.
    r"(?=[-+*#>:`~_\\=\[])"
    r"(?:^(?:> *\[![\w-]+\][-+]? *|[-+*] +\[[ xX]\] +|(?:[#>]+|[-+*]) +|:::+[a-z]* *)"
    r"|[*`]+|~~|\b_+|_\b|\\(?P<escaped>[^\w\s]|_)|\B==\b|\b==\B|\[\^\d+\]:?(?!\w))",
    re.MULTILINE,
)
_EMBED_PREFIX_PATTERN = re.compile(r"(?<!\S)!(?=\[\[)")


def strip_wiki_links(text: str) -> str:
    """Replace each `[[link]]` in `text` with its label."""
    return WIKI_LINK_PATTERN.sub(lambda match: parse_name_and_label(match)[1], text)


@cache_by_size(4 * MEGABYTE)
def build_excerpt(text: str, max_length: int) -> str:
    """Return the start of the visible text, on one line."""
    return Truncator(" ".join(strip_markdown(text).split())).chars(max_length, "…")


def strip_markdown(text: str) -> str:
    """Approximate the visible text, about 100 times faster than rendering it."""
    if "![[" in text:
        text = _EMBED_PREFIX_PATTERN.sub("", text)
    text = MENTION_PATTERN.sub(r"@\g<name>", strip_wiki_links(text))
    if "](" in text:
        text = _LABEL_AND_DESTINATION_PATTERN.sub(r"\1", text)
    return _MARKUP_PATTERN.sub(r"\g<escaped>", text)
