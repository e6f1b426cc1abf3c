"""Converts the HTML book to the nodes that `layout/book.typ` reads.

A node is a string, or a dictionary with a `kind`, its `children`, and the fields of that kind.
"""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from exports.renderers.pdf.footnotes import find_footnotes, get_note_id
from exports.renderers.pdf.html_tree import Element
from exports.renderers.pdf.images import PrintImage
from exports.renderers.pdf.kinds import BLOCK_KINDS, find_kind

type Node = str | dict[str, Any]

# Typst rejects a much longer URL.
MAX_URL_LENGTH = 2000
MAX_LIST_START = 999_999_999

_WHITESPACE_PATTERN = re.compile(r"[ \t\r\n]+")
# Typst lets a word that is longer than its line overflow the page.
_LONG_WORD_PATTERN = re.compile(r"\S{32,}")
_ZERO_WIDTH_SPACE = "\u200b"
_EXTERNAL_URL_PATTERN = re.compile(r"(https?://|mailto:)", re.IGNORECASE)
# These kinds are typeset from their fields only.
_LEAF_KINDS = frozenset({"contents", "map", "portrait", "preformatted"})
# These kinds stay on one page unless they are long.
_MEASURED_KINDS = frozenset({"card", "handout", "callout"})


class _Scope(NamedTuple):
    """What an element inherits from its ancestors."""

    parent_kind: str = ""
    # The index of the resolution's side, which selects a colour.
    side: int | None = None


class NodeConverter:
    def __init__(self, document: Element, images: Mapping[str, PrintImage]) -> None:
        self._images = images
        [self._root] = (element for element in document.iter_elements() if element.tag == "main")
        self._footnotes = find_footnotes(self._root)
        self._targets_by_id = _find_link_targets(self._root)
        self._part_title = ""

    def convert_document(self) -> list[Node]:
        return self._convert_children(self._root, _Scope(), is_block=True)

    def _convert_children(self, element: Element, scope: _Scope, is_block: bool) -> list[Node]:
        nodes: list[Node] = []
        for child in element.children:
            if isinstance(child, str):
                nodes.append(_insert_break_points(_WHITESPACE_PATTERN.sub(" ", child)))
            else:
                nodes += self._convert_element(child, scope)
        return _trim_whitespace(nodes, is_block)

    def _convert_element(self, element: Element, scope: _Scope) -> list[Node]:
        if "unseen" in element.classes or element.attributes.get("id") in self._footnotes:
            return []
        if (note_id := get_note_id(element)) in self._footnotes:
            return [self._convert_footnote(element, note_id)]
        kind = find_kind(element, scope.parent_kind)
        if kind is None:
            return self._convert_children(element, scope, is_block=False)
        sides = [index for index in (0, 1) if f"side-{index}" in element.classes]
        scope = scope._replace(parent_kind=kind, side=sides[0] if sides else scope.side)
        children = []
        if kind not in _LEAF_KINDS:
            children = self._convert_children(element, scope, is_block=kind in BLOCK_KINDS)
        node = {"kind": kind, "children": children, "classes": element.classes, "side": scope.side}
        element_id = element.attributes.get("id", "")
        if self._targets_by_id.get(element_id) is element:
            node["id"] = element_id
        if kind in _MEASURED_KINDS:
            node["length"] = _estimate_length(element)
        return [node | self._build_fields(kind, element)]

    def _build_fields(self, kind: str, element: Element) -> dict[str, Any]:
        attributes = element.attributes
        match kind:
            case "link":
                return self._build_link_fields(element)
            case "image" | "portrait":
                return self._build_image_fields(element)
            case "map":
                return self._build_image_fields(element) | {"pins": self._list_pins(element)}
            case "heading":
                return {"level": int(element.tag[1])}
            case "numbered-list":
                return {"start": min(int(attributes.get("start", 1)), MAX_LIST_START)}
            case "preformatted":
                return {"text": _insert_break_points(element.get_text().rstrip())}
            case "ring":
                return {"caption": attributes["data-caption"]}
            case "contents":
                return {"title": _find_element(element, "h1").get_text()}
            case "part-entry":
                return self._build_part_fields(attributes["data-part"])
        return {}

    def _build_part_fields(self, part_title: str) -> dict[str, Any]:
        is_first = part_title != self._part_title
        self._part_title = part_title
        return {"part": part_title, "is-first": is_first}

    def _build_link_fields(self, element: Element) -> dict[str, Any]:
        url = element.attributes.get("href", "")
        if _EXTERNAL_URL_PATTERN.match(url) and len(url.encode()) <= MAX_URL_LENGTH:
            return {"url": url}
        linked_id = element.get_linked_id()
        return {"target": linked_id} if linked_id in self._targets_by_id else {}

    def _build_image_fields(self, element: Element) -> dict[str, Any]:
        """`image` is None if the element has no image, or if the image's file was deleted."""
        images = (each for each in element.iter_elements() if each.tag == "img")
        attributes = next(images, element).attributes
        _scheme, _comma, uid = attributes.get("src", "").partition(",")
        image = self._images.get(uid)
        return {"image": image and image._asdict(), "alt": attributes.get("alt", "")}

    def _list_pins(self, element: Element) -> list[dict[str, Any]]:
        pins = []
        for link in element.iter_elements():
            if "map-pin" in link.classes:
                position = _find_element(link, "svg").attributes
                coordinates = {axis: float(position[axis].removesuffix("%")) for axis in "xy"}
                number = _find_element(link, "text").get_text()
                pins.append({"number": number, **coordinates, **self._build_link_fields(link)})
        return pins

    def _convert_footnote(self, reference: Element, note_id: str) -> Node:
        """Only the first reference has the note's text. A later one repeats its number."""
        first_reference, body = self._footnotes[note_id]
        is_first = reference is first_reference
        children = self._convert_children(body, _Scope(), is_block=True) if is_first else []
        if children and isinstance(children[0], dict) and children[0]["kind"] == "paragraph":
            # The first paragraph continues the line of the note's number.
            children[:1] = children[0]["children"]
        fields = {"note": f"note-{note_id}", "is-first": is_first}
        return {"kind": "footnote", "children": children, "classes": [], **fields}


def _find_link_targets(root: Element) -> dict[str, Element]:
    """Typst rejects a link unless exactly one element has its label."""
    linked_ids = {element.get_linked_id() for element in root.iter_elements()}
    targets_by_id: dict[str, Element] = {}
    for element in root.iter_elements():
        element_id = element.attributes.get("id", "")
        if element_id in linked_ids and element_id and not element_id.startswith("footnote-"):
            targets_by_id.setdefault(element_id, element)
    return targets_by_id


def _find_element(element: Element, tag: str) -> Element:
    return next(each for each in element.iter_elements() if each.tag == tag)


def _estimate_length(element: Element) -> int:
    """Return a character count that grows with the height of `element`."""
    lengths_by_tag = {"img": 10_000, "span": 8, "br": 70, "p": 40, "li": 70, "tr": 100}
    text = element.get_text()
    preformatted_length = sum(
        70 * each.get_text().count("\n") for each in element.iter_elements() if each.tag == "pre"
    )
    markup_length = sum(lengths_by_tag.get(each.tag, 0) for each in element.iter_elements())
    return len(" ".join(text.split())) + preformatted_length + markup_length


def _insert_break_points(text: str) -> str:
    return _LONG_WORD_PATTERN.sub(lambda match: _ZERO_WIDTH_SPACE.join(match[0]), text)


def _is_block(node: Node) -> bool:
    return not isinstance(node, str) and node["kind"] in BLOCK_KINDS


def _is_line_break(node: Node) -> bool:
    return not isinstance(node, str) and node["kind"] == "line-break"


def _trim_whitespace(nodes: list[Node], is_block: bool) -> list[Node]:
    """Remove the white space and line breaks that Typst would typeset as empty lines."""
    for strip_text in (str.lstrip, str.rstrip):
        trimmed_nodes: list[Node] = []
        is_at_block_edge = is_block
        is_at_line_edge = is_block
        for node in nodes:
            if isinstance(node, str) and is_at_line_edge:
                node = strip_text(node, " ")
            if node == "" or (is_at_block_edge and _is_line_break(node)):
                continue
            trimmed_nodes.append(node)
            is_at_line_edge = _is_block(node)
            is_at_block_edge = is_at_line_edge and not _is_line_break(node)
        # The second pass runs backwards, and restores the order.
        nodes = trimmed_nodes[::-1]
    return nodes
