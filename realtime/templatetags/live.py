"""Tags for the attributes that `static/js/live/` handles, and filters for components."""

import re
from datetime import datetime
from functools import cache, partial
from html import escape
from typing import Any

from django import template
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.http import urlencode
from django.utils.safestring import SafeString

from campaigns import markdown as markdown_
from campaigns.bounded_cache import MEGABYTE, cache_by_size
from campaigns.language import get_base_language
from campaigns.merging.fields import encode_base
from realtime.rendering import compute_digest

MAX_CACHED_MARKDOWN_LENGTH = 2000

_is_url_safe = re.compile(r"[\w-]*", re.ASCII).fullmatch

register = template.Library()
register.filter(markdown_.strip_wiki_links)
register.filter(markdown_.compute_slug)
register.simple_tag(encode_base)
register.simple_tag(get_base_language)


@register.simple_tag
def do(command: str, /, **fields: Any) -> SafeString:
    """Make a button send `command` with `fields`. On a form, its fields are sent too."""
    return _render_attribute("data-do", _append_query(command, fields))


@register.simple_tag
def edit_base(**values: object) -> SafeString:
    """Render the base of each field of an `EditForm`, from the `values` that the form shows."""
    return format_html_join(
        "",
        '<input type="hidden" name="base" value="{}" data-base="{}">',
        ((encode_base(**{name: value}), name) for name, value in values.items()),
    )


@register.simple_tag
def dialog(name: str, /, **params: Any) -> SafeString:
    return _render_attribute("data-dialog", _append_query(name, params))


@register.simple_tag
def view(**params: Any) -> SafeString:
    """Make a button set `params` on the live page."""
    return _render_attribute("data-view", urlencode(params))


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    sprite_url = static("icons.svg")
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite_url, name
    )


@register.filter
def render_markdown(text: str, campaign_uid: str) -> SafeString:
    if len(text) < MAX_CACHED_MARKDOWN_LENGTH:
        return _render_cached_markdown(text, campaign_uid)
    return markdown_.render_markdown(text, campaign_uid)


# Cached because a post is rendered once per language and once more for its author.
_render_cached_markdown = cache_by_size(4 * MEGABYTE)(markdown_.render_markdown)


@register.filter
def render_page_markdown(text: str, campaign_uid: str) -> SafeString:
    """Render a page's main text, whose headings are targets of `[[Name#Heading]]`."""
    render = (
        _render_cached_markdown
        if len(text) < MAX_CACHED_MARKDOWN_LENGTH
        else markdown_.render_markdown
    )
    return render(text, campaign_uid, markdown_.HEADING_ID_PREFIX)


@register.filter
def render_wiki_links(text: str, campaign_uid: str) -> SafeString:
    return markdown_.render_wiki_links(text, partial(markdown_.build_wiki_link_url, campaign_uid))


@register.filter
def format_time(timestamp: datetime, style: str = "auto") -> SafeString:
    """Render a `<time>` that the browser localizes. `style` is `auto` or a key in `times.js`."""
    iso_timestamp = timestamp.isoformat(timespec="seconds")
    attributes = f'datetime="{iso_timestamp}" data-style="{escape(style)}"'
    return SafeString(f"<time {attributes}>{timestamp.date()}</time>")


@register.filter
def render_main_element(content: SafeString) -> SafeString:
    """Wrap `content` in `<main>`, with the digest that `live/revalidation.js` compares."""
    digest = compute_digest(content)
    return format_html('<main id="main" data-digest="{}">{}</main>', digest, content)


@register.filter
def get_initials(name: str) -> str:
    return "".join(word[0] for word in name.split()[:2]).upper()


def _render_attribute(name: str, value: str) -> SafeString:
    return SafeString(f'{name}="{escape(value)}"')


def _append_query(name: str, fields: dict[str, Any]) -> str:
    return f"{name}?{_encode_query(fields)}" if fields else name


def _encode_query(fields: dict[str, Any]) -> str:
    """Most values are uids and numbers, for which `urlencode` takes ten times as long."""
    if all(isinstance(value, str | int) and _is_url_safe(str(value)) for value in fields.values()):
        return "&".join([f"{name}={value!s}" for name, value in fields.items()])
    return urlencode(fields, doseq=True)
