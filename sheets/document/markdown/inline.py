"""Inline Markdown: conversion to and from plain text, and secrecy markers."""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote

from markdown_it import MarkdownIt

from sheets.document.sheet import Secrecy
from sheets.document.text import normalize_line

SECRECY_MARKERS = {Secrecy.OWNER: "{secret}", Secrecy.GM: "{gm}"}
SECRECY_MARKER_SOURCE = r"\{ *(?:secret|gm) *\}"
SECRECY_MARKER_PATTERN = re.compile(rf"\s?(?<!\\){SECRECY_MARKER_SOURCE}", re.IGNORECASE)
IMAGE_PATTERN = re.compile(
    r"!\[(?P<alt>[^\[\]]*)\](?:\((?P<src>[^()]*)\)|\[image\d+\])|(?<!\\)<img\b[^<>]*>",
    re.IGNORECASE,
)
LINK_PATTERN = re.compile(r"\[([^\[\]]*)\]\(([^()]*)\)")
ESCAPED_CHARACTER_PATTERN = re.compile(r"\\.")
SPECIAL_CHARACTER_PATTERN = re.compile(
    r"[\\*_`<&~{]|(?<=\])(?:\(|\[(?=image))|[;#]$", re.IGNORECASE
)

# HTML is disabled so that "<unknown>" stays as text. Links are disabled because their rule takes
# minutes on a long run of brackets.
INLINE_PARSER = MarkdownIt("zero").enable(["backticks", "emphasis", "entity", "escape"])
INLINE_MARKUP_PATTERN = re.compile(r"[`*_&\\]")


def strip_markup(source: str) -> str:
    is_only_image = IMAGE_PATTERN.fullmatch(source) is not None
    text = IMAGE_PATTERN.sub(
        lambda image: get_image_name(image, use_filename=is_only_image), source
    )
    text = LINK_PATTERN.sub(r"\1 (\2)", text)
    if not INLINE_MARKUP_PATTERN.search(text):
        return normalize_line(text)
    tokens = INLINE_PARSER.parseInline(text)[0].children or ()
    return normalize_line("".join(token.content for token in tokens))


def count_markup_characters(source: str) -> int:
    """Count the unescaped characters that are expensive to parse and render."""
    return sum(map(ESCAPED_CHARACTER_PATTERN.sub("", source).count, "*_`[~|"))


def escape_markdown(text: str) -> str:
    return SPECIAL_CHARACTER_PATTERN.sub(r"\\\g<0>", text)


def add_secrecy_marker(source: str, secrecy: Secrecy) -> str:
    return f"{source} {SECRECY_MARKERS[secrecy]}" if secrecy else source


def extract_secrecy_marker(source: str) -> tuple[str, Secrecy]:
    markers = {"".join(text.lower().split()) for text in SECRECY_MARKER_PATTERN.findall(source)}
    secrecy = max(
        (level for level, text in SECRECY_MARKERS.items() if text in markers), default=Secrecy.TABLE
    )
    return SECRECY_MARKER_PATTERN.sub("", source).strip(), secrecy


def get_image_name(image: re.Match[str], *, use_filename: bool = True) -> str:
    """Return the image's alt text, or else, if `use_filename`, a name derived from its filename."""
    alt = image["alt"] or _get_html_attribute(image[0], "alt")
    if alt or not use_filename:
        return normalize_line(alt)
    stem = PurePosixPath(unquote(image["src"] or _get_html_attribute(image[0], "src"))).stem
    return normalize_line(re.sub(r"[-_]", " ", stem)).capitalize()


def _get_html_attribute(tag: str, name: str) -> str:
    match = re.search(rf"""\b{name}=["“']([^"”']*)""", tag)
    return match[1] if match else ""
