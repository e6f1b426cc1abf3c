"""Commands that create, open, close, hide and limit scenes."""

from collections.abc import Sequence

from django import forms
from django.db.models import Max
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.commands import GM, CommandRejectedError, CommandResult, register_command
from campaigns.confirmation import ConfirmationForm
from campaigns.fields import MultilineField, SingleLineField, UidListField
from campaigns.selectors import find_running_session, get_seats
from campaigns.transactions import CommandContext
from campaigns.visibility import GMS, TABLE, build_audience, includes_audience
from campaigns.visibility.sources import build_source_ref
from resolution.choices import ResolutionState, SceneState
from resolution.data.scenes import SceneData
from resolution.loaders.resolutions import get_open_resolutions
from resolution.loaders.scenes import get_live_scenes
from resolution.models import Resolution, Scene
from resolution.scenes.actions import cast
from resolution.scenes.actions.disclosure import require_disclosure_confirmation
from resolution.scenes.actions.truths import create_scene_truths
from resolution.scenes.events import SCENE_OPENED
from resolution.scenes.forms import (
    MAX_TEXT_LENGTH,
    MAX_TITLE_LENGTH,
    SceneForm,
    TruthListField,
    build_flag_field,
)
from resolution.selectors.scenes import get_scene, list_non_gm_seats

# With these parameters the table shows the most recently opened scene.
DEFAULT_TABLE_PARAMS = {"scene": "", "resolution": "", "past": ""}


class CreateSceneForm(forms.Form):
    title = SingleLineField(MAX_TITLE_LENGTH, label=gettext_lazy("Title"))
    description = MultilineField(MAX_TEXT_LENGTH, label=gettext_lazy("Description"), required=False)
    truths = TruthListField(label=gettext_lazy("Truths"), required=False)
    frame_factors = TruthListField(label=gettext_lazy("Frame Factors"), required=False)
    seats = UidListField(required=False)
    live = build_flag_field()
    beside = build_flag_field()
    from_desk = build_flag_field()


class OpenSceneForm(SceneForm):
    beside = build_flag_field()
    from_desk = build_flag_field()


class UnhideSceneForm(SceneForm):
    closed = build_flag_field()


class LimitSceneAudienceForm(SceneForm, ConfirmationForm):
    seats = UidListField(required=False)
    whole_table = build_flag_field()


@register_command("scene.create", CreateSceneForm, by=GM)
def create_scene(
    context: CommandContext,
    truths: Sequence[str],
    frame_factors: Sequence[str],
    seats: Sequence[str],
    live: bool,
    beside: bool,
    from_desk: bool,
    **text_fields: str,
) -> CommandResult:
    audience = _build_scene_audience(context, seats)
    position = compute_next_scene_position(context)
    uid = context.create_row(
        Scene, position=position, audience=GMS, intended_audience=audience, **text_fields
    ).uid
    create_scene_truths(context, uid, truths, audience=TABLE)
    create_scene_truths(context, uid, frame_factors, audience=TABLE, frame_factor=True)
    if live:
        return open_scene(context, uid, beside, from_desk)
    return CommandResult(
        uid=uid,
        redirect_url=reverse("scene", args=[context.snapshot.uid, uid]) if from_desk else "",
    )


@register_command("scene.open", OpenSceneForm, by=GM)
def open_scene(context: CommandContext, scene: str, beside: bool, from_desk: bool) -> CommandResult:
    """Unless `beside` is set, also close the live scenes whose whole audience moves to this one."""
    if get_scene(context, scene).state != SceneState.LIVE:
        _set_scene_live(context, scene, beside)
    context.update_row(Scene, scene, opened_at=timezone.now())
    if from_desk:
        return CommandResult(uid=scene, redirect_url=reverse("table", args=[context.snapshot.uid]))
    return CommandResult(uid=scene, page_params=DEFAULT_TABLE_PARAMS)


@register_command("scene.close", SceneForm, by=GM)
def close_scene(context: CommandContext, scene: str) -> CommandResult:
    scene_data = get_scene(context, scene)
    if scene_data.state != SceneState.LIVE:
        raise CommandRejectedError(_("This scene is not live."))
    require_no_open_resolution(context, scene_data)
    _set_scene_closed(context, scene_data)
    notice = _("“%(scene)s” is closed.") % {"scene": scene_data.title}
    return CommandResult(notice=notice, undo=("scene.open", {"scene": scene, "beside": "on"}))


@register_command("scene.hide", SceneForm, by=GM)
def hide_scene(context: CommandContext, scene: str) -> CommandResult:
    scene_data = get_scene(context, scene)
    notice = _("“%(scene)s” is hidden from the players.") % {"scene": scene_data.title}
    if scene_data.state == SceneState.PREPARED:
        return CommandResult(notice=notice)
    position = compute_next_scene_position(context)
    context.update_row(Scene, scene, state=SceneState.PREPARED, audience=GMS, position=position)
    cast.hide_sheets_revealed_in_scene(context, scene_data.pk)
    undo_fields = {"scene": scene, "closed": "on" if scene_data.state == SceneState.CLOSED else ""}
    return CommandResult(notice=notice, undo=("scene.unhide", undo_fields))


@register_command("scene.unhide", UnhideSceneForm, by=GM)
def unhide_scene(context: CommandContext, scene: str, closed: bool) -> None:
    """Undo `scene.hide`. Unlike `scene.open`, it logs nothing and keeps the order of scenes."""
    row = context.require_row(Scene, scene)
    if row.state != SceneState.PREPARED or not row.opened_at:
        return
    is_closed = closed and not _has_open_resolution(context, get_scene(context, scene))
    context.update_row(
        Scene,
        scene,
        state=SceneState.CLOSED if is_closed else SceneState.LIVE,
        audience=row.intended_audience,
        archived=row.archived and is_closed,
    )
    cast.restore_sheets_revealed_in_scene(context, get_scene(context, scene))


@register_command("scene.limit", LimitSceneAudienceForm, by=GM)
def limit_scene_audience(
    context: CommandContext, scene: str, seats: Sequence[str], whole_table: bool, confirmed: str
) -> None:
    """Empty `seats` means the whole table, unless the scene's players have all left."""
    scene_data = get_scene(context, scene)
    previous = scene_data.intended_audience
    selected_uids = {seat.uid for seat in list_non_gm_seats(context) if seat.uid in previous}
    if set(seats) == selected_uids and not whole_table:
        return
    audience = TABLE if whole_table else _build_scene_audience(context, seats)
    if not includes_audience(previous, audience):
        open_resolutions = get_open_resolutions(context.snapshot).values()
        require_disclosure_confirmation(
            context,
            [resolution for resolution in open_resolutions if resolution.scene_uid == scene],
            previous,
            audience,
            confirmed,
            command="scene.limit",
            fields={"scene": scene, "seats": seats, "whole_table": "on" if whole_table else ""},
        )
    context.update_row(Scene, scene, intended_audience=audience)
    if scene_data.state != SceneState.PREPARED:
        context.update_row(Scene, scene, audience=audience)


def require_no_open_resolution(context: CommandContext, scene: SceneData) -> None:
    if _has_open_resolution(context, scene):
        raise CommandRejectedError(
            _("A resolution is still open in this scene. Settle or drop it first.")
        )


def compute_next_scene_position(context: CommandContext) -> int:
    prepared = context.get_queryset(Scene).filter(state=SceneState.PREPARED)
    max_position: int = prepared.aggregate(last=Max("position", default=0))["last"]
    return max_position + 1


def _build_scene_audience(context: CommandContext, seat_uids: Sequence[str]) -> str:
    if not set(seat_uids) <= get_seats(context.snapshot).keys():
        raise CommandRejectedError(
            _("One of those people is no longer at the table."), field="seats"
        )
    return build_audience(GMS, *seat_uids) if seat_uids else TABLE


def _set_scene_live(context: CommandContext, scene_uid: str, beside: bool) -> None:
    other_scenes = () if beside else get_live_scenes(context.snapshot).values()
    row = context.require_row(Scene, scene_uid)
    context.update_row(
        Scene, scene_uid, state=SceneState.LIVE, audience=row.intended_audience, archived=False
    )
    opened_scene = get_scene(context, scene_uid)
    for other_scene in other_scenes:
        is_superseded = includes_audience(opened_scene.audience, other_scene.audience)
        if is_superseded and not _has_open_resolution(context, other_scene):
            _set_scene_closed(context, other_scene)
    source_ref = build_source_ref(Scene, scene_uid)
    if row.state == SceneState.PREPARED:
        cast.restore_sheets_revealed_in_scene(context, opened_scene)
        # A scene that was hidden again returns to its position in the log, and to its session.
        if context.is_announced(source_ref):
            return
        session = find_running_session(context.snapshot)
        context.update_row(Scene, scene_uid, session=session and session.pk, for_next_session=False)
    context.create_announcement(SCENE_OPENED(title=row.title), parent=source_ref, scene=scene_uid)


def _has_open_resolution(context: CommandContext, scene: SceneData) -> bool:
    resolutions = context.get_queryset(Resolution)
    return resolutions.filter(scene=scene.pk, state=ResolutionState.OPEN).exists()


def _set_scene_closed(context: CommandContext, scene: SceneData) -> None:
    context.update_row(Scene, scene.uid, state=SceneState.CLOSED)
