"""The display options that an overlay's URL has in its query."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.conf import settings
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy, pgettext_lazy

from campaigns.language import get_base_language


class Layout(TextChoices):
    BOTTOM = "bottom", pgettext_lazy("overlay layout", "Bottom")
    LEFT = "left", pgettext_lazy("overlay layout", "Left")
    RIGHT = "right", pgettext_lazy("overlay layout", "Right")
    ROOM = "room", gettext_lazy("Full screen, for a room")


class Theme(TextChoices):
    DARK = "dark", pgettext_lazy("overlay theme", "Dark")
    LIGHT = "light", pgettext_lazy("overlay theme", "Light")


@dataclass(frozen=True)
class OverlayOptions:
    layout: str
    theme: str
    shows_story: bool
    language: str

    def to_params(self) -> dict[str, str]:
        params = {"layout": self.layout, "theme": self.theme, "language": self.language}
        return params | ({"story": "on"} if self.shows_story else {})


def parse_options(params: Mapping[str, object]) -> OverlayOptions:
    """Replace each missing or unknown value by its default; for `language`, the active one."""

    def parse_choice(name: str, choices: list[str], default: str) -> str:
        value = str(params.get(name))
        return value if value in choices else default

    return OverlayOptions(
        layout=parse_choice("layout", Layout.values, Layout.BOTTOM.value),
        theme=parse_choice("theme", Theme.values, Theme.DARK.value),
        shows_story=params.get("story") == "on",
        language=parse_choice("language", list(dict(settings.LANGUAGES)), get_base_language()),
    )
