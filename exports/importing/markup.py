"""Converts the HTML and the extensions of other tools to the Markdown that the site renders."""

import re
from html import unescape

from campaigns import markdown
from exports.importing.references import CODE_SOURCE

# Other names in angle brackets, such as "<unknown>", are text.
_BLOCK_TAGS = "p|div|center|figure|figcaption|details|summary|section|ul|ol|li|blockquote|h[1-6]|hr"
_INLINE_TAGS = "img|a|br|b|strong|i|em|s|del|code|span|font|u|sup|sub|small|big|mark|kbd|picture"
_DELIMITERS_BY_TAG = {"b": "**", "strong": "**", "i": "*", "em": "*", "s": "~~", "del": "~~"}

_COMMENT_PATTERN = re.compile(
    # The sheet parser reads the two excluded comments.
    rf"{CODE_SOURCE}|<!--(?! (?:prose|end)\b[^\n]{{0,12}}-->)(?P<content>(?s:.*?))(?:-->|\Z)",
    re.MULTILINE,
)
_CONTAINER_PATTERN = re.compile(
    rf"{CODE_SOURCE}|(?P<table><table\b(?s:.*?)(?:</table>|\Z))"
    r"|<aside>(?P<aside>(?s:.*?))(?:</aside>|\Z)"
    r"|^(?P<colons>:{3,}+)(?P<kind>[a-z]++)(?P<title>[^\n]*+)\n(?P<body>(?s:.*?))"
    r"(?:^(?P=colons) *$|\Z)",
    re.MULTILINE,
)
_TAG_PATTERN = re.compile(
    rf"{CODE_SOURCE}"
    r"|<a\s(?=[^<>]*href)(?P<link>[^<>]*+)>(?P<label>(?s:.){0,2000}?)</a>"
    rf"|<(?P<closing>/)?(?:(?P<inline>{_INLINE_TAGS})(?P<attributes>(?:\s[^<>]*+)?)/?>"
    rf"|(?P<block>{_BLOCK_TAGS})(?:\s[^<>]*+)?/?>[ \t]*+(?:\n[ \t]*+(?=<))?)",
    re.MULTILINE | re.IGNORECASE,
)
_ANCHOR_PATTERN = re.compile(
    rf"{CODE_SOURCE}|^#{{1,6}} (?=(?P<heading>[^\n]*+))"
    r"""|<\w++\s(?:[^<>]{0,200}?\s)?(?:id|name)=["'](?P<html_id>[^"'<>]++)"""
    r"| \{#(?P<heading_id>[\w-]++)\}(?= *$)|(?:^| )(?P<block_id>\^[a-zA-Z0-9-]++)(?= *$)",
    re.MULTILINE,
)
_HEADING_SUFFIX_PATTERN = re.compile(r"\{#[\w-]+\}|<[^<>]*>")


def convert_markup(text: str) -> tuple[str, dict[str, str]]:
    """Return the converted text, and the slug of the heading above each anchor, by its id."""
    text = _COMMENT_PATTERN.sub(_convert_comment, text)
    text, anchors = _extract_anchors(text)
    text = _CONTAINER_PATTERN.sub(_convert_container, text)
    return _TAG_PATTERN.sub(_convert_tag, text).strip("\n"), anchors


def _extract_anchors(text: str) -> tuple[str, dict[str, str]]:
    """The site links only to headings, so an anchor stands for the heading above it."""
    anchors = {}
    slug = ""

    def record_anchor(match: re.Match[str]) -> str:
        nonlocal slug
        if match["heading"] is not None:
            heading = _HEADING_SUFFIX_PATTERN.sub("", match["heading"])
            slug = markdown.compute_slug(markdown.strip_markdown(heading))
        elif anchor_id := match["html_id"] or match["heading_id"] or match["block_id"]:
            anchors[anchor_id] = slug
            return match[0] if match["html_id"] else ""
        return match[0]

    return _ANCHOR_PATTERN.sub(record_anchor, text), anchors


def _convert_comment(match: re.Match[str]) -> str:
    """An HTML comment was hidden from readers, so it becomes a comment for the GM."""
    if match["content"] is None:
        return match[0]
    # Two adjacent percent signs would close the comment.
    content = re.sub(r"%(?=%)", "% ", match["content"].strip())
    return f"%% {content} %%"


def _convert_container(match: re.Match[str]) -> str:
    if match["table"]:
        from markdownify import markdownify

        table = markdownify(
            match["table"], keep_inline_images_in=["td", "th"], table_infer_header=True
        )
        return f"\n\n{table.strip()}\n\n"
    if match["aside"] is not None:
        return _format_callout("note", "", match["aside"])
    if match["kind"]:
        return _format_callout(match["kind"], match["title"].strip(" []"), match["body"])
    return match[0]


def _format_callout(kind: str, title: str, body: str) -> str:
    lines = [f"[!{kind}] {title}", *body.strip("\n").split("\n")]
    return "\n".join(f"> {line}".rstrip() for line in lines) + "\n"


def _convert_tag(match: re.Match[str]) -> str:
    if match["link"]:
        label = _TAG_PATTERN.sub(_convert_tag, match["label"]).strip()
        return f"[{label}](<{_get_attribute(match['link'], 'href')}>)"
    if match["block"]:
        return " " if _is_in_table_row(match) else _convert_block_tag(match)
    if not match["inline"]:
        return match[0]
    name = match["inline"].lower()
    if name == "img" and not match["closing"]:
        alt_text = re.sub(r"[\[\]\n]", " ", _get_attribute(match["attributes"], "alt"))
        return f"![{alt_text}](<{_get_attribute(match['attributes'], 'src')}>)"
    if name == "br":
        is_at_line_end = match.string.startswith("\n", match.end())
        return " " if is_at_line_end or _is_in_table_row(match) else "\n"
    return _DELIMITERS_BY_TAG.get(name, "")


def _convert_block_tag(match: re.Match[str]) -> str:
    name = match["block"].lower()
    if match["closing"]:
        return "" if name == "li" else "\n\n"
    if name[1:].isdigit():
        return f"\n\n{'#' * int(name[1])} "
    return {"li": "\n- ", "hr": "\n\n---\n\n"}.get(name, "\n\n")


def _is_in_table_row(match: re.Match[str]) -> bool:
    line_start = match.string.rfind("\n", 0, match.start()) + 1
    return match.string.startswith("|", line_start)


def _get_attribute(attributes: str, name: str) -> str:
    # The last form is MDX: src={require("./map.png").default}.
    value = r"""(?:"([^"]*)"|'([^']*)'|\{\w+\(["']([^"']*)|([^\s"']+))"""
    match = re.search(rf"(?<![\w-]){name}\s*=\s*{value}", attributes, re.IGNORECASE)
    return unescape(next(filter(None, match.groups()), "")) if match else ""
