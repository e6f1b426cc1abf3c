"""What an overlay shows. The sides, the dice and the verdict are the table's own components."""

import re
from dataclasses import dataclass, field

from django.utils.text import Truncator

from campaigns.access import ViewContext
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.components.base import Component, Slot, build_slot
from campaigns.components.log import LogEntry
from campaigns.markdown import MENTION_PATTERN, strip_markdown
from campaigns.selectors import get_campaign
from campaigns.visibility import Viewer
from chat.selectors.safety import is_paused
from resolution.bets.components.resolution_context import ResolutionContext
from resolution.consequences.components.verdict import build_verdict_panel
from resolution.selectors.resolutions import find_displayed_resolution
from resolution.selectors.rolls import Phase
from resolution.selectors.scenes import find_displayed_scene
from sheets.selectors.characters import list_visible_characters
from table.components.board import build_sides_and_indicator
from table.overlay.options import Layout, OverlayOptions
from table.overlay.selectors import list_latest_story_posts

STORY_LINE_COUNT = 3
MAX_STORY_LINE_LENGTH = 220


@dataclass(frozen=True)
class OverlayBoard(Component):
    template = "table/overlay/display.html#board"
    header: Slot
    sides: Slot
    verdict: Slot


@dataclass(frozen=True)
class OverlayHeader(Component):
    template = "table/overlay/display.html#header"
    focus: str
    stakes: str
    round: int


@dataclass(frozen=True)
class StoryLineList(Component):
    template = "table/overlay/display.html#story"
    lines: Slot


@dataclass(frozen=True)
class StoryLine(Component):
    template = "table/overlay/display.html#line"
    # Empty for a narration. It can be a lazy mask, whose hash depends on the language.
    speaker: str = field(hash=False)
    text: str


@dataclass(frozen=True)
class RoomTitle(Component):
    template = "table/overlay/display.html#title"
    campaign_name: str
    scene_title: str
    is_paused: bool


def build_overlay_slot(context: ViewContext, options: OverlayOptions) -> Slot:
    """A safety pause removes the board and the story, which may hold what caused it."""
    components: list[Component | None] = []
    if options.layout == Layout.ROOM:
        components.append(_build_room_title(context))
    if not is_paused(context.snapshot):
        if options.shows_story:
            components.append(_build_story_line_list(context))
        components.append(_build_board(context.snapshot, context.viewer))
    return build_slot("overlay", components)


def _build_room_title(context: ViewContext) -> RoomTitle:
    scene = find_displayed_scene(context)
    return RoomTitle(
        "room-title",
        campaign_name=get_campaign(context.snapshot).name,
        scene_title=scene.title if scene else "",
        is_paused=is_paused(context.snapshot),
    )


@cache_by_revision
def _build_board(snapshot: Snapshot, viewer: Viewer) -> OverlayBoard | None:
    resolution = find_displayed_resolution(ViewContext(snapshot, viewer))
    if not resolution:
        return None
    context = ResolutionContext(snapshot, viewer, resolution=resolution)
    frame = resolution.frame
    sides, indicator = build_sides_and_indicator(context)
    has_contributions = any(side.cards.components for side in sides)
    if not (frame.focus or any(frame.outcomes) or has_contributions):
        return None
    header = OverlayHeader("head", frame.focus, frame.stakes, resolution.round)
    verdict = build_verdict_panel(context) if context.phase == Phase.VERDICT else None
    return OverlayBoard(
        f"r-{resolution.uid}",
        header=build_slot("board-top", [header, indicator]),
        sides=build_slot("sides", sides),
        verdict=build_slot("board-foot", verdict),
    )


def _build_story_line_list(context: ViewContext) -> StoryLineList | None:
    posts = list_latest_story_posts(context, STORY_LINE_COUNT)
    character_names = {character.name for character in list_visible_characters(context)}
    lines = [_build_story_line(post, character_names) for post in posts]
    lines = [line for line in lines if line.text]
    return StoryLineList("story", build_slot("story-lines", lines)) if lines else None


def _build_story_line(post: LogEntry, character_names: set[str]) -> StoryLine:
    def replace_mention(match: re.Match[str]) -> str:
        """A mention of anything but a character names a seat, often after its account."""
        return match["name"] if match["name"] in character_names else "…"

    text = strip_markdown(MENTION_PATTERN.sub(replace_mention, post.text))
    excerpt = Truncator(" ".join(text.split())).chars(MAX_STORY_LINE_LENGTH)
    return StoryLine(f"line-{post.uid}", post.params.get("speaker", ""), excerpt)
