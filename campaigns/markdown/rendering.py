"""Renders user Markdown as safe HTML: no raw HTML and no resources from other hosts.

The HTML is shared between viewers, so a link's name is resolved when it is followed.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from html import escape
from typing import Any
from urllib.parse import quote, quote_plus
from zlib import crc32

import nh3
from django.conf import settings
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext
from markdown_it.renderer import RendererHTML
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from campaigns.markdown.callouts import CALLOUT_CLASSES, convert_callouts
from campaigns.markdown.comments import PLACEHOLDER_PATTERN, mask_comments
from campaigns.markdown.embeds import Embed, split_paragraphs
from campaigns.markdown.footnotes import render_footnote_open, render_footnote_reference
from campaigns.markdown.headings import HEADING_ID_PREFIX, get_fragment_slug, iter_headings
from campaigns.markdown.parser import (
    build_parser,
    get_image_uid,
    get_plain_text,
    is_plain_paragraph,
    iter_inline_tokens,
)
from campaigns.markdown.wiki_links import WIKI_LINK_PATTERN, parse_name_and_label

# Maps a link name or an image uid to a URL, or to None to render only the label.
UrlResolver = Callable[[str], str | None]

# The Content Security Policy blocks the `style` attribute that markdown-it sets.
_CELL_CLASSES = {f"text-align:{side}": f"align-{side}" for side in ("left", "center", "right")}
_CAMPAIGN_PATH_PATTERN = re.compile(r"/c/[a-z0-9]{10}/")
_MASKED_COMMENT_PATTERN = re.compile(
    f"<p>(?P<block>{PLACEHOLDER_PATTERN})</p>|{PLACEHOLDER_PATTERN}"
)


def render_markdown(
    text: str,
    campaign_uid: str,
    heading_id_prefix: str = "",
    *,
    embeds: Sequence[Embed] = (),
    has_comments: bool = False,
) -> SafeString:
    return render_with_resolvers(
        text,
        link=partial(build_wiki_link_url, campaign_uid),
        image=lambda uid: reverse("image", args=[campaign_uid, uid]),
        heading_id_prefix=heading_id_prefix,
        embeds=embeds,
        has_comments=has_comments,
    )


def render_wiki_links(text: str, link: UrlResolver) -> SafeString:
    """Escape `text` as plain text, rendering only its `[[links]]`."""
    html_parts = []
    offset = 0
    for match in WIKI_LINK_PATTERN.finditer(text):
        name, label = parse_name_and_label(match)
        html_parts += [escape(text[offset : match.start()]), _render_anchor(link(name), label)]
        offset = match.end()
    return mark_safe("".join(html_parts) + escape(text[offset:]))


def build_wiki_link_url(campaign_uid: str, name: str) -> str:
    return f"{_get_link_base_url(campaign_uid)}?to={quote_plus(name)}"


def render_with_resolvers(
    text: str,
    *,
    link: UrlResolver,
    image: UrlResolver,
    heading_id_prefix: str = "",
    embeds: Sequence[Embed] = (),
    has_comments: bool = False,
) -> SafeString:
    """Render `text` with custom URL resolvers, for output such as an exported book.

    Without `heading_id_prefix`, only the headings that `text` itself links to get ids.
    `has_comments` marks each `%%comment%%` as GM-only. It hides nothing: see `journal.page_text`.
    """
    text, comments = mask_comments(text) if has_comments else (text, {})
    if is_plain_paragraph(text):
        # Most posts. Parsing and sanitizing one would take fifty times longer.
        return mark_safe(f"<p>{text}</p>\n")
    html = _render_unsanitized(text, link, image, heading_id_prefix, embeds)

    def render_comment(match: re.Match[str]) -> str:
        # An embedded text may contain a placeholder character of its own.
        content = comments.pop(match["block"] or match[0], None)
        if content is None:
            return match[0]
        label = f'<span class="comment-label">{escape(gettext("The GM alone"))}</span> '
        if match["block"]:
            return f'<div class="comment">{label}{_render_unsanitized(content, link, image)}</div>'
        inline_html = _parser.renderInline(content.strip(), {"link": link, "image": image})
        return f'<span class="comment">{label}{inline_html}</span>'

    if comments:
        html = _MASKED_COMMENT_PATTERN.sub(render_comment, html)
    return mark_safe(_cleaner.clean(html))


def _render_unsanitized(
    text: str,
    link: UrlResolver,
    image: UrlResolver,
    heading_id_prefix: str = "",
    embeds: Sequence[Embed] = (),
) -> str:
    # The checksum separates the ids of the texts that share an HTML page, such as posts.
    checksum = f"{crc32((heading_id_prefix + text).encode()):x}"
    env: dict[str, Any] = {"link": link, "image": image, "embeds": embeds, "checksum": checksum}
    blocks = _parser.parse(text, env)
    if heading_id_prefix:
        _link_headings(blocks, heading_id_prefix, only_if_linked=False)
    elif "#" in text and "[" in text:
        _link_headings(blocks, f"{HEADING_ID_PREFIX}{checksum}-", only_if_linked=True)
    if "references" in env:
        env["used_labels"] = {token.meta.get("label") for token in iter_inline_tokens(blocks)}
    return str(_parser.renderer.render(blocks, _parser.options, env))


def _insert_embeds(state: StateCore) -> None:
    if embeds := state.env.get("embeds"):
        state.tokens = split_paragraphs(state.tokens, {embed.name: embed for embed in embeds})


def _render_embed(_: RendererHTML, tokens: Sequence[Token], index: int, __: Any, env: Any) -> str:
    embed: Embed = tokens[index].meta["embed"]
    title = _render_anchor(env["link"](embed.name), embed.title)
    body = _render_unsanitized(embed.text, env["link"], env["image"], embeds=embed.embeds)
    classes = "embed secret" if embed.is_secret else "embed"
    return f'<div class="{classes}"><p class="embed-title">{title}</p>{body}</div>\n'


def _render_list_item_open(
    renderer: RendererHTML, tokens: Sequence[Token], index: int, options: Any, env: Any
) -> str:
    """A task's box is a character, because a reader cannot change it."""
    if "checked" not in tokens[index].meta:
        return renderer.renderToken(tokens, index, options, env)
    box = "☑" if tokens[index].meta["checked"] else "☐"
    return f'<li class="task"><span class="task-box">{box}</span> '


@lru_cache(maxsize=1000)
def _get_link_base_url(campaign_uid: str) -> str:
    return reverse("link", args=[campaign_uid])


def _link_headings(blocks: Sequence[Token], id_prefix: str, *, only_if_linked: bool) -> None:
    """Set the ids of the headings in `blocks`, and the `href` of each link to one of them."""
    headings = {heading.slug: heading.token for heading in iter_headings(blocks)}
    linked_slugs = set()
    for token in iter_inline_tokens(blocks if headings else ()):
        if token.meta and (slug := get_fragment_slug(token)) in headings:
            token.attrs["href"] = f"#{id_prefix}{quote(slug)}"
            linked_slugs.add(slug)
    for slug in linked_slugs if only_if_linked else headings:
        headings[slug].attrs["id"] = id_prefix + slug


def _render_wiki_link(
    _: RendererHTML, tokens: Sequence[Token], index: int, __: Any, env: Any
) -> str:
    token = tokens[index]
    return _render_anchor(token.attrs.get("href") or env["link"](token.info), token.content)


def _render_anchor(url: Any, label: str) -> str:
    label = escape(label)
    return f'<a class="named" href="{escape(url)}">{label}</a>' if url else label


def _render_bare_url(_: RendererHTML, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    return f'<a href="{escape(str(token.attrs["href"]))}">{escape(token.content)}</a>'


def _render_mention(_: RendererHTML, tokens: Sequence[Token], index: int, *__: Any) -> str:
    return f'<span class="mention">{escape(tokens[index].content)}</span>'


def _render_image(_: RendererHTML, tokens: Sequence[Token], index: int, __: Any, env: Any) -> str:
    label = escape(get_plain_text(tokens[index]))
    if not (uid := get_image_uid(tokens[index])):
        # Render a link instead: loading an external image would leak readers' activity to its host.
        source = escape(str(tokens[index].attrs["src"]))
        return f'<a href="{source}">{label or source}</a>'
    url = env["image"](uid)
    return f'<img src="{escape(url)}" alt="{label}">' if url else label


def _render_definition(
    _: RendererHTML, tokens: Sequence[Token], index: int, __: Any, env: Any
) -> str:
    """Render a link definition that no link uses as text: "[Guard]: Halt!" is such a definition."""
    definition = tokens[index].meta
    if definition["id"] in env["used_labels"]:
        env["used_labels"].remove(definition["id"])
        return ""
    destination = _parser.normalizeLinkText(definition["url"])
    text = f"[{definition['label']}]: {destination} {definition['title']}"
    return f"<p>{escape(text.rstrip())}</p>\n"


def _render_cell_open(_: RendererHTML, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    if style := token.attrs.get("style"):
        return f'<{token.tag} class="{_CELL_CLASSES[str(style)]}">'
    return f"<{token.tag}>"


def _filter_href(_tag: str, attribute: str, value: str) -> str | None:
    if attribute != "href":
        return value
    if _CAMPAIGN_PATH_PATTERN.match(value):
        # The text was written on a site that had no PATH_PREFIX, or has been imported from one.
        return f"{settings.PATH_PREFIX}{value}"
    return None if value.lower().startswith("data:") else value


_parser = build_parser()
_parser.core.ruler.before("inline", "callouts", convert_callouts)
_parser.core.ruler.before("inline", "embeds", _insert_embeds)
_parser.add_render_rule("embed", _render_embed)
_parser.add_render_rule("list_item_open", _render_list_item_open)
_parser.add_render_rule("footnote_ref", render_footnote_reference)
_parser.add_render_rule("footnote_reference_open", render_footnote_open)
_parser.add_render_rule("footnote_reference_close", lambda *_: "</div></div>\n")
_parser.add_render_rule("wiki_link", _render_wiki_link)
_parser.add_render_rule("bare_url", _render_bare_url)
_parser.add_render_rule("mention", _render_mention)
_parser.add_render_rule("image", _render_image)
_parser.add_render_rule("definition", _render_definition)
_parser.add_render_rule("th_open", _render_cell_open)
_parser.add_render_rule("td_open", _render_cell_open)
# The container is focusable, so that the arrow keys scroll it.
_parser.add_render_rule("table_open", lambda *_: '<div class="table-scroll" tabindex="0"><table>')
_parser.add_render_rule("table_close", lambda *_: "</table></div>\n")
_cleaner = nh3.Cleaner(
    # Exported books embed their images as `data:` URLs.
    url_schemes={"http", "https", "mailto", "data"},
    attributes={
        **nh3.ALLOWED_ATTRIBUTES,
        **{f"h{level}": {"id"} for level in range(1, 7)},
        "div": {"id", "tabindex"},
        "details": {"open"},
        "sup": {"id"},
    },
    attribute_filter=_filter_href,
    allowed_classes={
        "a": {"named"},
        "details": CALLOUT_CLASSES,
        "div": {"table-scroll", "comment", "embed", "secret", "footnote", *CALLOUT_CLASSES},
        "li": {"task"},
        "p": {"callout-title", "embed-title"},
        "span": {"mention", "comment", "comment-label", "task-box"},
        "summary": {"callout-title"},
        "th": set(_CELL_CLASSES.values()),
        "td": set(_CELL_CLASSES.values()),
    },
)
