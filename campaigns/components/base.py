"""A page is a tree of small immutable components, each rendered by a template."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import ClassVar

from django.utils.safestring import SafeString


@dataclass(frozen=True)
class Component:
    """`template` renders one element with the id `id`, using only the component's fields."""

    template: ClassVar[str]
    id: str


@dataclass(frozen=True, slots=True)
class Slot:
    """Child components, rendered as `<ul id="{{ slot.id }}">{{ slot }}</ul>`.

    `components` is excluded from equality, so a changed child does not re-render its parent.
    """

    id: str
    components: tuple[Component, ...] = field(compare=False)

    def __str__(self) -> SafeString:
        return SafeString(f"<!--slot {self.id}-->")


def build_slot(id: str, components: Iterable[Component | None] | Component | None) -> Slot:
    if components is None:
        return Slot(id, ())
    if isinstance(components, Component):
        return Slot(id, (components,))
    return Slot(id, tuple(filter(None, components)))
