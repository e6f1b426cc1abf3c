"""Renders component trees to HTML."""

import hashlib
import sys
from collections.abc import Callable
from dataclasses import fields, replace
from functools import cache
from typing import Any, NamedTuple

from django.conf import settings
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from campaigns.bounded_cache import MEGABYTE, BoundedCache
from campaigns.components.base import Component, Slot
from realtime.compiler import compile_template

COMPONENT_OVERHEAD_BYTES = 600

# The hash of a component, its campaign's uid and the language. The component is in the value,
# because a miss hashes its key five times, and a component's hash visits all of its fields.
type _HtmlKey = tuple[int, str, str]

_html_cache = BoundedCache[_HtmlKey, tuple[Component, str]](8 * MEGABYTE)


def compute_digest(html: str) -> str:
    return hashlib.blake2s(html.encode(), digest_size=8).hexdigest()


def build_renderer(campaign_uid: str) -> Renderer:
    """Return a renderer for the active language."""
    return Renderer(campaign_uid, get_language() or settings.LANGUAGE_CODE)


def render_component(component: Component, campaign_uid: str) -> SafeString:
    return mark_safe(build_renderer(campaign_uid).render_component(component))


def render_slot(slot: Slot, campaign_uid: str) -> SafeString:
    return mark_safe(build_renderer(campaign_uid).render_slot(slot))


class Renderer(NamedTuple):
    """Renders components for one campaign. `language` must be the active one."""

    campaign_uid: str
    language: str

    def render_component(self, component: Component) -> str:
        key = (hash(component), *self)
        cached_component, html = _html_cache.get(key, (None, ""))
        if cached_component is not component and cached_component != component:
            html = self._render_template(component)
            _cache_html(key, component, html)
        for name in list_slot_names(type(component)):
            slot = getattr(component, name)
            # User text is HTML-escaped, so it cannot contain a slot's marker.
            if (marker := str(slot)) in html:
                html = html.replace(marker, self.render_slot(slot))
        return html

    def render_slot(self, slot: Slot) -> str:
        return "".join(map(self.render_component, slot.components))

    def _render_template(self, component: Component) -> str:
        render = compile_template(component.template, self.language)
        return render(_build_template_scope(component, self.campaign_uid)).strip()


def _build_template_scope(component: Component, campaign_uid: str) -> dict[str, Any]:
    scope = {name: getattr(component, name) for name in _list_field_names(type(component))}
    scope["component"], scope["campaign"] = component, campaign_uid
    return scope


def _cache_by_class[T](function: Callable[[type], T]) -> Callable[[type], T]:
    """`cache`, with a signature that mypy accepts for a dataclass's type."""
    return cache(function)


@_cache_by_class
def list_slot_names(component_class: type) -> list[str]:
    return [field.name for field in fields(component_class) if field.type is Slot]


# Avoid `vars`, which would allocate a `__dict__` for each of thousands of components.
@_cache_by_class
def _list_field_names(component_class: type) -> list[str]:
    return [field.name for field in fields(component_class)]


def _cache_html(key: _HtmlKey, component: Component, html: str) -> None:
    if slot_names := list_slot_names(type(component)):
        # An equal component without children, which the cache would otherwise keep in memory.
        empty_slots: dict[str, Any] = {
            name: Slot(getattr(component, name).id, ()) for name in slot_names
        }
        component = replace(component, **empty_slots)
    # Measuring a component takes as long as rendering it. Its text is also in its HTML.
    _html_cache.put(key, (component, html), 2 * sys.getsizeof(html) + COMPONENT_OVERHEAD_BYTES)
