"""Draws pins over the images of rendered Markdown.

A pin is an SVG element placed by attributes, so it needs neither a style attribute nor a script.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from html import unescape

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from journal.maps.selectors import Pin
from journal.selectors.target_index import LinkTarget

# User text is HTML-escaped, so it cannot match. A link around the image stays inside the map.
_IMAGE_PATTERN = re.compile(
    r'(<a [^<>]*>)?<img src="(?P<url>[^"]*)"(?: [\w-]+="[^"]*")*>(?(1)</a>)'
)


def insert_maps(
    html: SafeString,
    pins: Sequence[Pin],
    image_uids_by_url: Mapping[str, str],
    get_target_url: Callable[[LinkTarget], str | None],
    get_map_url: Callable[[str], str] | None = None,
    can_edit: bool = False,
) -> SafeString:
    """Replace each image of `image_uids_by_url` that has pins with a map; if `can_edit`, each one.

    A pin is omitted if `get_target_url` returns None. `get_map_url` takes an image uid.
    """
    linked_pins = [(pin, url) for pin in pins if (url := get_target_url(pin.target))]

    def render_map(match: re.Match[str]) -> str:
        image_uid = image_uids_by_url.get(unescape(match["url"]))
        image_pins = [(pin, url) for pin, url in linked_pins if pin.image_uid == image_uid]
        if image_uid is None or not (image_pins or can_edit):
            return match[0]
        template_context = {
            "image_html": mark_safe(match[0]),
            "pins": image_pins,
            "map_url": get_map_url(image_uid) if get_map_url else "",
            "can_edit": can_edit,
        }
        return render_to_string("journal/maps/map.html#map", template_context)

    return mark_safe(_IMAGE_PATTERN.sub(render_map, html))
