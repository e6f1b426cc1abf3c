"""The composer: posts, images, slash commands and quick rolls."""

from dataclasses import dataclass
from datetime import UTC, datetime
from types import MappingProxyType

from campaigns.access import ViewContext
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.commands import compute_version_token
from campaigns.components.base import Component, Slot, build_slot
from campaigns.selectors import SeatData, get_campaign, get_seats
from campaigns.visibility import GMS, TABLE, Viewer
from chat.selectors.voices import OUT_OF_CHARACTER_VOICES, Voice, get_speakers
from chat.syntax.attempts import ATTEMPT_PATTERN
from resolution.data.scenes import SceneData
from rulesets.selectors.random_tables import list_random_tables
from sheets.selectors.characters import list_visible_characters


@dataclass(frozen=True)
class PostComposer(Component):
    template = "chat/composer.html"
    attempt_pattern = ATTEMPT_PATTERN.pattern
    # Placeholders for `chat/pending_posts.html`.
    pending_params = MappingProxyType({"speaker": "", "to": ["{}"]})
    pending_time = datetime.fromtimestamp(0, UTC)
    author: str
    voices: tuple[Voice, ...]
    default_voice: Voice
    speakers: tuple[tuple[str, str], ...]
    other_seats: tuple[SeatData, ...]
    # Suggested after `@` and `/w`.
    character_names: tuple[str, ...]
    # Suggested after `/roll`.
    table_names: tuple[str, ...]
    scene: str
    can_play: bool
    is_gm: bool
    is_preparing: bool
    is_gm_only: bool
    # Token that identifies the audience; empty if the audience is `TABLE`.
    audience_token: str


@cache_by_revision
def build_composer_slot(snapshot: Snapshot, viewer: Viewer, scene: SceneData | None) -> Slot:
    if get_campaign(snapshot).read_only:
        return build_slot("log-composer", None)
    context = ViewContext(snapshot, viewer)
    speakers = get_speakers(context)
    speaker_choices = tuple((uid, character.name) for uid, character in speakers.items())
    voices = tuple(Voice) if viewer.can_play else OUT_OF_CHARACTER_VOICES
    voices = tuple(voice for voice in voices if speaker_choices or voice != Voice.CHARACTER)
    audience = scene.audience if scene else TABLE
    composer = PostComposer(
        "composer-box",
        author=get_seats(snapshot)[viewer.seat_uid].name,
        voices=voices,
        default_voice=Voice.NARRATION if viewer.is_gm else voices[0],
        speakers=speaker_choices,
        other_seats=tuple(
            seat for seat in get_seats(snapshot).values() if seat.uid != viewer.seat_uid
        ),
        character_names=tuple(
            character.name
            for character in list_visible_characters(context)
            if not character.retired
        ),
        table_names=tuple(table.name for table in list_random_tables(context)),
        can_play=viewer.can_play,
        scene=scene.uid if scene else "",
        is_gm=viewer.is_gm,
        is_preparing=bool(scene and scene.state != "live"),
        is_gm_only=audience == GMS,
        audience_token="" if audience == TABLE else compute_version_token(audience),
    )
    return build_slot("log-composer", composer)
