"""Maps HTML elements to node kinds. `layout/book.typ` has one function for each kind."""

from exports.renderers.pdf.html_tree import Element

# A key is a tag or a `.class`, optionally after `parent kind > `. An element without a kind
# contributes only its children, so markup that is missing here loses its style but no text.
_INLINE_KINDS = {
    "a": "link",
    "b": "strong",
    "strong": "strong",
    "i": "emphasis",
    "em": "emphasis",
    "cite": "emphasis",
    "s": "strike",
    "del": "strike",
    "mark": "mark",
    "q": "quotation",
    "code": "code",
    "sup": "superscript",
    "small": "small",
    ".faint": "faint",
    ".tag": "tag",
    ".die": "die",
    ".sign": "sign",
    ".ring": "ring",
    ".comment-label": "tag",
    "outcome > small": "result-form",
    "outcome > b": "total",
    "dice > .turned": "turned",
    ".pin-number": "pin-number",
}
_BLOCK_KINDS = {
    "p": "paragraph",
    "div": "division",
    "section": "division",
    "figure": "division",
    "aside": "division",
    "details": "division",
    "br": "line-break",
    "hr": "rule",
    "img": "image",
    "blockquote": "blockquote",
    "pre": "preformatted",
    "ul": "bullet-list",
    "ol": "numbered-list",
    "li": "list-item",
    "table": "table",
    "tr": "row",
    "th": "cell",
    "td": "cell",
    "dl": "definitions",
    "dt": "term",
    "dd": "division",
    **{f"h{level}": "heading" for level in range(1, 7)},
    # The structure of the book.
    "nav": "contents",
    "article": "chapter",
    ".part-entry": "part-entry",
    "part-entry > .opening": "entry-opening",
    "entry-opening > h1": "entry-title",
    ".cover": "cover",
    "cover > .opening": "cover-opening",
    "cover > .dateline": "cover-dateline",
    "cover-opening > .eyebrow": "cover-eyebrow",
    "cover-opening > h1": "cover-title",
    ".colophon": "colophon",
    ".opening": "opening",
    "opening > h1": "title",
    ".stretch": "scene",
    "scene > h2": "scene-title",
    ".eyebrow": "eyebrow",
    ".dateline": "dateline",
    ".heroes": "heroes",
    ".plain": "plain-list",
    # The story.
    ".argument": "argument",
    ".setting": "setting",
    ".scene-truths": "scene-truths",
    ".backstage": "backstage",
    ".speaker": "speaker",
    ".as-character": "speech",
    ".as-handout": "handout",
    ".as-note": "note",
    ".as-change": "change",
    ".reply-excerpt": "reply",
    ".correction": "correction",
    ".callout": "callout",
    ".callout-title": "callout-title",
    ".embed": "embed",
    ".embed-title": "eyebrow",
    ".footnote": "unreferenced-note",
    # Resolutions.
    ".weighed": "card",
    "figcaption": "card-caption",
    "card-caption > b": "question",
    ".chain-link": "verdict",
    ".verdict": "verdict",
    ".pans": "sides",
    ".pan": "side",
    ".outcome": "outcome",
    ".held": "contribution",
    ".wagers": "bets",
    ".dice": "dice",
    # Sheets, maps and the timeline.
    ".standings": "standings",
    "standings > h2": "subtitle",
    ".likeness": "portrait",
    ".life": "sheet",
    ".map-image": "map",
    ".map-legend": "legend",
    ".world-date": "world-date",
    ".timeline": "timeline",
    "timeline > li": "timeline-entry",
    "timeline-entry > .world-date": "division",
}
_KINDS = _INLINE_KINDS | _BLOCK_KINDS

# White space beside these kinds, or at their edges, is not rendered.
BLOCK_KINDS = frozenset(_BLOCK_KINDS.values())


def find_kind(element: Element, parent_kind: str) -> str | None:
    """The last class takes precedence, then the earlier ones, then the tag."""
    for selector in (*(f".{name}" for name in reversed(element.classes)), element.tag):
        if kind := _KINDS.get(f"{parent_kind} > {selector}") or _KINDS.get(selector):
            return kind
    return None
