"""A Python implementation of `static/js/live/patch.js`, for parsed HTML."""

from collections.abc import Callable, Iterable, Sequence

from bs4 import BeautifulSoup, Tag


def parse_html(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


def apply_changes(page: Tag, changes: Iterable[Sequence[str]]) -> None:
    for operation, slot_id, *arguments in changes:
        _OPERATIONS[operation](get_element(page, slot_id), *arguments)


def get_element(parent: Tag, element_id: str, *, recursive: bool = True) -> Tag:
    if not isinstance(element := parent.find(id=element_id, recursive=recursive), Tag):
        raise LookupError(f"No element has the id {element_id}.")
    return element


def _fill_slot(slot: Tag, html: str) -> None:
    slot.clear()
    slot.append(parse_html(html))


def _remove_component(slot: Tag, element_id: str) -> None:
    get_element(slot, element_id, recursive=False).decompose()


def _upsert_component(slot: Tag, element_id: str, previous_id: str, html: str) -> None:
    fragment = parse_html(html)
    component = get_element(fragment, element_id, recursive=False)
    if len(fragment.contents) != 1:
        raise ValueError(f"Component {element_id} renders more than one root element.")
    if existing := slot.find(id=element_id, recursive=False):
        existing.replace_with(component)
    elif previous_id:
        get_element(slot, previous_id, recursive=False).insert_after(component)
    else:
        slot.insert(0, component)


_OPERATIONS: dict[str, Callable[..., None]] = {
    "fill": _fill_slot,
    "drop": _remove_component,
    "put": _upsert_component,
}
