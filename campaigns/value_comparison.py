"""Decides whether a reloaded value can be replaced by the cached one.

`==` is not enough: it ignores the order of a dict, the children of a `Slot` and the columns of a
model instance, and it compares lazy strings in the active language only.
"""

from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from functools import cache
from operator import attrgetter
from typing import Any

from django.utils.safestring import SafeString
from pydantic import BaseModel

_SCALAR_TYPES = frozenset({str, SafeString, int, float, bytes, date, frozenset})


def is_same_value(first: Any, second: Any) -> bool:
    """Return whether no reader can tell the values apart. Unknown types compare by identity."""
    return _are_same_items((first,), (second,))


def _are_same_items(first_items: Any, second_items: Any) -> bool:
    if len(first_items) != len(second_items):
        return False
    for first, second in zip(first_items, second_items):  # noqa: B905 (`strict` is slow)
        if first is second:
            continue
        value_type: type = type(first)
        if value_type is not type(second):
            return False
        if value_type in _SCALAR_TYPES:
            if first != second:
                return False
            continue
        list_items = _get_item_lister(value_type)  # type: ignore[arg-type]
        if not list_items or not _are_same_items(list_items(first), list_items(second)):
            return False
    return True


@cache
def _get_item_lister(value_type: type) -> Callable[[Any], Iterable[Any]] | None:
    """Return a function that lists everything that an instance of `value_type` consists of."""
    if issubclass(value_type, tuple | list):
        return lambda items: items
    if issubclass(value_type, dict):
        return lambda mapping: (*mapping, *mapping.values())
    if is_dataclass(value_type):
        # With a single name, `attrgetter` would not return a tuple.
        return attrgetter("__class__", "__class__", *(field.name for field in fields(value_type)))
    if issubclass(value_type, BaseModel):
        return lambda model: (vars(model),)
    if value_type is datetime:
        return lambda timestamp: (timestamp.isoformat(), timestamp.tzinfo)
    return None
