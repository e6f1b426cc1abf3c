"""Inline rules for everything in brackets, and for bare URLs.

A wiki link, an image, a mention and a link to a fragment have `meta["span"]`: their offsets in the
content of their inline token. The span of a mention starts after its `@`, and that of a link to a
fragment at the label's closing bracket. An embed is a wiki link whose `markup` is `!`.
"""

import re

from markdown_it import rules_inline
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.footnote.index import footnote_ref

from campaigns.markdown.mentions import MENTION_PATTERN
from campaigns.markdown.wiki_links import WIKI_LINK_PATTERN, parse_name_and_label

_BRACKET_PATTERN = re.compile(r"\[|!(?=\[)")
_LABEL_TOKEN = r"[^\[\]\\`]|\\[\s\S]|`[^`]*`|`(?![^`]*`)"
# The label of a link or image, with brackets nested up to two levels.
_LABEL_PATTERN = re.compile(
    rf"!?\[(?:{_LABEL_TOKEN}|\[(?:{_LABEL_TOKEN}|\[(?:{_LABEL_TOKEN})*\])*\])*\](?P<target>\()?"
)
_SCHEME_PATTERN = re.compile(r"(?<![a-z0-9])https?\Z", re.IGNORECASE)
# Excludes general and CJK punctuation, which prose attaches to a URL without a space.
_URL_CHARACTER = r'[^\s<>()\[\]`"\\«»\u2014-\u2026\u3001-\u3011\uff01-\uff1f]'
# Parentheses and brackets belong to a URL only in pairs.
_URL_BODY = rf"(?=\w)(?:{_URL_CHARACTER}++|\({_URL_CHARACTER}*+\)|\[\w*+\](?!\())++"
_URL_REMAINDER_PATTERN = re.compile(f"://{_URL_BODY}")
_WWW_URL_PATTERN = re.compile(rf"(?<![^\s(*_~=«“\"'])www\.(?=[\w-]++\.\w){_URL_BODY}")
_FOOTNOTE_REFERENCE_PATTERN = re.compile(r"\[\^[^\s\[\]]++\](?!\()")
_EMBED_PREFIX_PATTERN = re.compile(r"(?<!\S)!")
_TRAILING_PUNCTUATION = ".,:;!?'*_~"


def parse_bracket(state: StateInline, silent: bool) -> bool:
    """Parse a wiki link, a link, an image or a literal bracket."""
    if state.src[state.pos] not in "[!":
        return False
    if not (bracket := _BRACKET_PATTERN.match(state.src, state.pos, state.posMax)):
        return False
    if _parse_wiki_link(state, silent):
        return True
    # The pattern bounds the scan of `footnote_ref`. A link cannot contain another.
    is_footnote = _FOOTNOTE_REFERENCE_PATTERN.match(state.src, state.pos, state.posMax)
    if is_footnote and not state.linkLevel and footnote_ref(state, silent):
        return True
    label = _LABEL_PATTERN.match(state.src, state.pos, state.posMax)
    if label and (label["target"] or state.env.get("references")):
        return _parse_image(state, silent) if bracket[0] == "!" else _parse_link(state, silent)
    # Consuming a bracket that cannot open a link avoids a scan for its end.
    if not silent:
        state.push("text", "", 0).content = bracket[0]
    state.pos = bracket.end()
    return True


def parse_bare_url(state: StateInline, silent: bool) -> bool:
    """Runs at the colon: the text rule has already added the scheme to `state.pending`."""
    if state.src[state.pos] != ":" or silent or state.linkLevel:
        return False
    scheme = _SCHEME_PATTERN.search(state.src, max(0, state.pos - len("https")), state.pos)
    if not scheme or not state.pending.endswith(scheme[0]):
        return False
    if not (match := _URL_REMAINDER_PATTERN.match(state.src, state.pos, state.posMax)):
        return False
    remainder = match[0].rstrip(_TRAILING_PUNCTUATION)
    url = scheme[0] + remainder
    state.pending = state.pending.removesuffix(scheme[0])
    _push_bare_url(state, url, href=url)
    state.pos += len(remainder)
    return True


def parse_www_url(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "w" or silent or state.linkLevel:
        return False
    if not (match := _WWW_URL_PATTERN.match(state.src, state.pos, state.posMax)):
        return False
    url = match[0].rstrip(_TRAILING_PUNCTUATION)
    _push_bare_url(state, url, href=f"https://{url}")
    state.pos += len(url)
    return True


def parse_mention(state: StateInline, silent: bool) -> bool:
    if not (match := MENTION_PATTERN.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("mention", "span", 0)
        token.content = f"@{match['name']}"
        token.meta["span"] = (match.start() + 1, match.end())
    state.pos = match.end()
    return True


def _push_bare_url(state: StateInline, text: str, href: str) -> None:
    token = state.push("bare_url", "a", 0)
    token.content, token.attrs["href"] = text, href


def _parse_wiki_link(state: StateInline, silent: bool) -> bool:
    prefix = "!" if _EMBED_PREFIX_PATTERN.match(state.src, state.pos) else ""
    if not (match := WIKI_LINK_PATTERN.match(state.src, state.pos + len(prefix), state.posMax)):
        return False
    if prefix and state.src.startswith("(", match.end()):
        # An image whose label is in brackets.
        return False
    if not silent:
        token = state.push("wiki_link", "a", 0)
        token.info, token.content = parse_name_and_label(match)
        token.markup, token.meta["span"] = prefix, match.span()
    state.pos = match.end()
    return True


def _parse_image(state: StateInline, silent: bool) -> bool:
    start = state.pos
    if not rules_inline.image(state, silent):
        return False
    if not silent:
        state.tokens[-1].meta["span"] = (start, state.pos)
    return True


def _parse_link(state: StateInline, silent: bool) -> bool:
    start, first_index = state.pos, len(state.tokens)
    if not rules_inline.link(state, silent):
        return False
    if not silent:
        token = next(token for token in state.tokens[first_index:] if token.type == "link_open")
        if str(token.attrs["href"]).startswith("#"):
            token.meta["span"] = (state.md.helpers.parseLinkLabel(state, start), state.pos)
    return True
