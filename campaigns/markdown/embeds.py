"""`![[Page]]` on a line of its own. The caller resolves it, since that depends on the viewer."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from markdown_it.token import Token

from campaigns.markdown.wiki_links import WIKI_LINK_PATTERN, parse_name_and_label


class Embed(NamedTuple):
    # As written between the brackets.
    name: str
    title: str
    text: str
    is_secret: bool
    # Those of `text`.
    embeds: tuple[Embed, ...]


def iter_embed_names(blocks: Sequence[Token]) -> Iterator[str]:
    for index, token in enumerate(blocks):
        if token.type == "paragraph_open":
            yield from filter(None, map(_parse_embed_name, blocks[index + 1].content.split("\n")))


def split_paragraphs(blocks: Sequence[Token], embeds: Mapping[str, Embed]) -> list[Token]:
    """Replace the first line that names each of `embeds` with a token. Any other stays a link."""
    pending_embeds = dict(embeds)
    result: list[Token] = []
    for token in blocks:
        result.append(token)
        if token.type != "paragraph_close" or "![[" not in result[-2].content:
            continue
        opener, inline, closer = result[-3:]
        del result[-3:]
        lines = inline.content.split("\n")
        for embed, group in groupby(
            lines, lambda line: pending_embeds.pop(_parse_embed_name(line), None)
        ):
            if embed:
                result.append(Token("embed", "", 0, meta={"embed": embed}))
            else:
                result += [opener, inline.copy(content="\n".join(group), children=[]), closer]
    return result


def _parse_embed_name(line: str) -> str:
    line = line.strip()
    match = line.startswith("!") and WIKI_LINK_PATTERN.fullmatch(line, pos=1)
    return parse_name_and_label(match)[0] if match else ""
