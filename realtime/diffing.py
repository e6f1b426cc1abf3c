"""Computes the DOM changes that a live update sends, from two component trees."""

from collections.abc import Sequence

from campaigns.components.base import Component, Slot
from realtime.rendering import Renderer, list_slot_names

type DomChange = tuple[str, ...]


def diff_slots(renderer: Renderer, before: Slot, after: Slot) -> list[DomChange]:
    """Return the DOM changes that turn `before` into `after`: see `static/js/live/patch.js`."""
    changes: list[DomChange] = []
    if before is not after:
        _append_changes(changes, renderer, before, after)
    return changes


def _append_changes(
    changes: list[DomChange], renderer: Renderer, before: Slot, after: Slot
) -> None:
    old_components: Sequence[Component | None] = before.components
    old_ids = [component.id for component in before.components]
    new_ids = [component.id for component in after.components]
    if old_ids != new_ids:
        unmatched_components = dict(zip(old_ids, before.components, strict=True))
        old_components = [unmatched_components.pop(id, None) for id in new_ids]
        retained_ids = [id for id in old_ids if id not in unmatched_components]
        if retained_ids != [component.id for component in old_components if component]:
            changes.append(("fill", after.id, renderer.render_slot(after)))
            return
        changes += [("drop", after.id, id) for id in unmatched_components]
    for index, component in enumerate(after.components):
        old_component = old_components[index]
        if old_component is component:
            continue
        if old_component is None or old_component != component:
            previous_id = new_ids[index - 1] if index else ""
            html = renderer.render_component(component)
            changes.append(("put", after.id, component.id, previous_id, html))
            continue
        for name in list_slot_names(type(component)):
            old_slot, new_slot = getattr(old_component, name), getattr(component, name)
            if old_slot is not new_slot:
                _append_changes(changes, renderer, old_slot, new_slot)
