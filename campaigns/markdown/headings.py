"""Heading slugs, and the links that refer to them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

from markdown_it.token import Token

from campaigns.markdown.parser import get_plain_text
from campaigns.normalization import list_name_keys

# No template uses an id with this prefix.
HEADING_ID_PREFIX = "heading-"


class Heading(NamedTuple):
    token: Token
    slug: str
    text: str


def compute_slug(heading: str) -> str:
    return "-".join(list_name_keys(heading)[-1].split())


def build_heading_fragment(heading: str, id_prefix: str = HEADING_ID_PREFIX) -> str:
    return f"#{id_prefix}{quote(compute_slug(heading))}"


def iter_headings(blocks: Sequence[Token]) -> Iterator[Heading]:
    """Yield each heading with a unique slug: "cellar", then "cellar-1", as on GitHub."""
    used_slugs = set()
    duplicate_counts = Counter[str]()
    for index, token in enumerate(blocks):
        if token.type == "heading_open":
            text = get_plain_text(blocks[index + 1])
            slug = base_slug = compute_slug(text)
            while slug in used_slugs:
                duplicate_counts[base_slug] += 1
                slug = f"{base_slug}-{duplicate_counts[base_slug]}"
            used_slugs.add(slug)
            yield Heading(token, slug, text)


def get_fragment_slug(token: Token) -> str | None:
    """Return the slug that `[label](#slug)` or `[[#Heading]]` names, or None for another token."""
    if token.type == "link_open" and "span" in token.meta:
        return compute_slug(unquote(str(token.attrs["href"])))
    if token.type == "wiki_link" and token.info.startswith("#"):
        return compute_slug(token.info)
    return None
