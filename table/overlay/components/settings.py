"""The GM's page for the overlay's link, and the settings panel that leads to it."""

from dataclasses import dataclass

from django.conf import settings
from django.utils.http import urlencode

from accounts.links import build_public_url
from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.registry import register_page, register_panel
from table.overlay.options import Layout, OverlayOptions, Theme, parse_options
from table.overlay.selectors import find_overlay_token


@dataclass(frozen=True)
class StreamingPanel(Component):
    template = "table/overlay/settings.html#panel"
    has_link: bool


@dataclass(frozen=True)
class StreamingPage(Component):
    template = "table/overlay/settings.html#page"
    # Empty if there is no link.
    url: str
    options: OverlayOptions

    layouts = Layout.choices
    themes = Theme.choices
    languages = settings.LANGUAGES


@register_panel("settings", 60)
def build_streaming_panel(context: ViewContext) -> StreamingPanel:
    return StreamingPanel("streaming-panel", has_link=find_overlay_token(context) is not None)


@register_page("streaming")
def build_streaming_page(context: ViewContext) -> StreamingPage:
    # A socket's own `language` parameter is that of this page.
    language = context.get_param("overlay_language")
    options = parse_options({**context.params, "language": language})
    url = ""
    if token := find_overlay_token(context):
        url = f"{build_public_url('overlay', token)}?{urlencode(options.to_params())}"
    return StreamingPage("streaming", url, options)
