"""Pairs footnote references with their definitions, which the HTML leaves in the text."""

from collections.abc import Iterator
from typing import NamedTuple

from exports.renderers.pdf.html_tree import Element


class Footnote(NamedTuple):
    first_reference: Element
    body: Element


def find_footnotes(root: Element) -> dict[str, Footnote]:
    """Return by id the notes that go at the foot of a page: those that the main text references."""
    bodies_by_id = {
        element.attributes["id"]: body
        for element in root.iter_elements()
        if "footnote" in element.classes and "id" in element.attributes
        for body in element.children[-1:]
        if isinstance(body, Element)
    }
    footnotes: dict[str, Footnote] = {}
    for reference in _iter_references(root):
        if (note_id := get_note_id(reference)) in bodies_by_id:
            footnotes.setdefault(note_id, Footnote(reference, bodies_by_id[note_id]))
    return footnotes


def get_note_id(element: Element) -> str:
    """Return the id that `element` links to if it is a footnote reference, otherwise ""."""
    match element:
        case Element("sup", _, [Element("a") as link]):
            return link.get_linked_id()
    return ""


def _iter_references(element: Element) -> Iterator[Element]:
    if element.tag == "sup":
        yield element
    elif "footnote" not in element.classes:
        for child in element.children:
            if isinstance(child, Element):
                yield from _iter_references(child)
