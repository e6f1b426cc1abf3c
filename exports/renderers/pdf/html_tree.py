"""Parses the book's own HTML, in which every element is either closed or void."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import unquote

# Typst limits its call and layout depths. A deeper element is replaced by its children.
MAX_DEPTH = 26

_VOID_TAGS = frozenset({"br", "hr", "img", "input", "meta", "wbr"})
_ITEM_TAGS = frozenset({"li", "tbody", "td", "th", "thead", "tr"})


@dataclass(slots=True)
class Element:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list[Element | str] = field(default_factory=list)

    @property
    def classes(self) -> list[str]:
        return self.attributes.get("class", "").split()

    def iter_elements(self) -> Iterator[Element]:
        """Yield this element and its descendants, in document order."""
        yield self
        for child in self.children:
            if isinstance(child, Element):
                yield from child.iter_elements()

    def get_linked_id(self) -> str:
        """Return the id that this link targets in the same document, otherwise ""."""
        url = self.attributes.get("href", "")
        return unquote(url[1:]) if url.startswith("#") else ""

    def get_text(self) -> str:
        return "".join(
            child if isinstance(child, str) else child.get_text() for child in self.children
        )


class _TreeParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open_elements = [Element("document")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        parent = self.open_elements[-1]
        element = Element(tag, {name: value or "" for name, value in attrs})
        if tag in _VOID_TAGS:
            parent.children.append(element)
        elif self._is_too_deep(tag):
            parent.children.append(" ")
            self.open_elements.append(parent)
        else:
            parent.children.append(element)
            self.open_elements.append(element)

    def _is_too_deep(self, tag: str) -> bool:
        """A list or a table is either kept or replaced as a whole."""
        if len(self.open_elements) <= MAX_DEPTH:
            return False
        is_parent_replaced = self.open_elements[-1] is self.open_elements[-2]
        return is_parent_replaced or tag not in _ITEM_TAGS

    def handle_endtag(self, tag: str) -> None:
        if tag not in _VOID_TAGS:
            self.open_elements.pop()

    def handle_data(self, data: str) -> None:
        children = self.open_elements[-1].children
        if children and isinstance(children[-1], str):
            children[-1] += data
        else:
            children.append(data)


def parse_html(chunks: Iterable[str]) -> Element:
    parser = _TreeParser()
    for chunk in chunks:
        parser.feed(chunk)
    parser.close()
    [document] = parser.open_elements
    return document
