"""Commands that start, frame, drop and reopen a resolution."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.commands import GM, PLAYERS, CommandRejectedError, CommandResult, register_command
from campaigns.confirmation import ConfirmationForm
from campaigns.edits import Edit, EditForm
from campaigns.fields import MultilineField, PartialUpdateForm, SingleLineField, UidField
from campaigns.selectors import find_running_session
from campaigns.transactions import CommandContext
from campaigns.visibility import GMS, TABLE, includes_audience
from resolution.bets.actions.contribution_memory import apply_memory_on_opening
from resolution.bets.actions.event_logging import create_resolution_event
from resolution.bets.actions.guards import get_unrolled_resolution, get_unsettled_resolution
from resolution.bets.actions.secret_confirmation import (
    SecretConfirmationForm,
    require_secret_confirmation,
)
from resolution.bets.actions.sources import reveal_bet_sources
from resolution.bets.events import RESOLUTION_DROPPED, RESOLUTION_OPENED, RESOLUTION_REOPENED
from resolution.bets.forms import ResolutionForm
from resolution.choices import ResolutionState, SceneState, Zoom
from resolution.data.resolutions import ResolutionData
from resolution.loaders.resolutions import get_open_resolutions
from resolution.loaders.rolls import list_unvoided_rolls
from resolution.models import Resolution
from resolution.scenes.actions.disclosure import require_disclosure_confirmation
from resolution.scenes.actions.scenes import DEFAULT_TABLE_PARAMS, open_scene
from resolution.selectors.bet_sources import list_revealed_secrets
from resolution.selectors.resolutions import get_resolution
from resolution.selectors.scenes import get_scene

MAX_OPEN_RESOLUTION_COUNT = 20


class ResolutionFrameForm(PartialUpdateForm):
    intentions = MultilineField(2000, required=False, label=gettext_lazy("Intentions"))
    stakes = MultilineField(2000, required=False, label=gettext_lazy("At stake"))
    focus = SingleLineField(300, required=False, label=gettext_lazy("Focus"))
    zoom = forms.ChoiceField(
        choices=[("", "—"), *Zoom.choices], required=False, label=gettext_lazy("Zoom")
    )
    left_outcome = SingleLineField(200, required=False, label=gettext_lazy("One outcome"))
    right_outcome = SingleLineField(200, required=False, label=gettext_lazy("The other outcome"))
    frame_factors = MultilineField(2000, required=False, label=gettext_lazy("Frame Factors"))
    chaos_risk = forms.BooleanField(required=False, label=gettext_lazy("Chaos is a risk"))
    illumination_possible = forms.BooleanField(
        required=False, label=gettext_lazy("Illumination is possible")
    )


class StartResolutionForm(ResolutionFrameForm):
    scene = UidField(required=False)
    prepared = forms.BooleanField(required=False)


class OpenResolutionForm(ResolutionForm, SecretConfirmationForm):
    with_scene = forms.BooleanField(required=False)


class ReopenResolutionForm(ResolutionForm, ConfirmationForm):
    pass


class EditResolutionFrameForm(ResolutionForm, ResolutionFrameForm, EditForm):
    pass


@register_command("resolution.start", StartResolutionForm, by=GM)
def start_resolution(
    context: CommandContext, scene: str = "", prepared: bool = False, **frame_fields: Any
) -> CommandResult:
    scene_data = get_scene(context, scene) if scene else None
    prepared = prepared or bool(scene_data and scene_data.state != SceneState.LIVE)
    row = context.create_row(
        Resolution,
        scene_id=scene_data and scene_data.pk,
        state=ResolutionState.PREPARED,
        audience=GMS,
        **frame_fields,
    )
    if not prepared:
        open_resolution(context, row.uid)
    return CommandResult(uid=row.uid, page_params={"resolution": row.uid, "past": ""})


@register_command("resolution.open", OpenResolutionForm, by=GM)
def open_resolution(
    context: CommandContext,
    resolution: str,
    with_scene: bool = False,
    ask: bool = False,
    confirmed: str = "",
) -> CommandResult:
    resolution_data = get_unsettled_resolution(context, resolution)
    if resolution_data.state == ResolutionState.OPEN:
        raise CommandRejectedError(_("This resolution is already open."))
    if ask:
        require_secret_confirmation(
            list_revealed_secrets(context, resolution_data),
            confirmed,
            command="resolution.open",
            fields={"resolution": resolution, "with_scene": "on" if with_scene else ""},
        )
    if with_scene:
        open_scene(context, resolution_data.scene_uid, beside=False, from_desk=False)
    _validate_can_open(context, get_resolution(context, resolution))
    session = find_running_session(context.snapshot)
    context.update_row(
        Resolution,
        resolution,
        state=ResolutionState.OPEN,
        audience=TABLE,
        session=session and session.pk,
    )
    opened_resolution = get_resolution(context, resolution)
    reveal_bet_sources(context, opened_resolution)
    apply_memory_on_opening(context, opened_resolution)
    create_resolution_event(
        context, opened_resolution, RESOLUTION_OPENED(focus=opened_resolution.frame.focus)
    )
    return CommandResult(page_params=DEFAULT_TABLE_PARAMS if with_scene else {})


@register_command("resolution.frame", EditResolutionFrameForm, by=GM)
def edit_resolution_frame(
    context: CommandContext, resolution: str, edit: Edit, **frame_fields: Any
) -> None:
    get_unrolled_resolution(context, resolution)
    current_values = context.get_queryset(Resolution).values(*frame_fields).get(uid=resolution)
    context.update_row(Resolution, resolution, **edit.merge_changes(current_values, frame_fields))


@register_command("resolution.drop", ResolutionForm, by=GM)
def drop_resolution(context: CommandContext, resolution: str) -> CommandResult:
    resolution_data = get_unrolled_resolution(context, resolution)
    if list_unvoided_rolls(context.snapshot, resolution_data):
        raise CommandRejectedError(
            _("This resolution has been rolled. Call off the escalation and settle it.")
        )
    if resolution_data.state == ResolutionState.PREPARED:
        context.update_row(Resolution, resolution, state=ResolutionState.DISCARDED)
    else:
        context.update_row(
            Resolution, resolution, state=ResolutionState.DROPPED, audience=resolution_data.audience
        )
        create_resolution_event(
            context, resolution_data, RESOLUTION_DROPPED(focus=resolution_data.frame.focus)
        )
    undo = ("resolution.reopen", {"resolution": resolution})
    return CommandResult(notice=_("The resolution is dropped."), undo=undo)


@register_command("resolution.reopen", ReopenResolutionForm, by=GM)
def reopen_resolution(context: CommandContext, resolution: str, confirmed: str) -> CommandResult:
    resolution_data = get_resolution(context, resolution)
    if resolution_data.state in (ResolutionState.OPEN, ResolutionState.PREPARED):
        raise CommandRejectedError(_("This resolution is already open."))
    if resolution_data.state == ResolutionState.DISCARDED:
        context.update_row(Resolution, resolution, state=ResolutionState.PREPARED)
    else:
        _validate_can_open(context, resolution_data)
        _confirm_wider_audience(context, resolution_data, confirmed)
        context.update_row(
            Resolution, resolution, state=ResolutionState.OPEN, audience=TABLE, settled_at=None
        )
    create_resolution_event(context, get_resolution(context, resolution), RESOLUTION_REOPENED())
    scene_params = {"scene": resolution_data.scene_uid} if resolution_data.scene else {}
    return CommandResult(page_params={"resolution": resolution, "past": "", **scene_params})


def _confirm_wider_audience(
    context: CommandContext, resolution: ResolutionData, confirmed: str
) -> None:
    audience = resolution.scene.audience if resolution.scene else TABLE
    if not includes_audience(resolution.audience, audience):
        require_disclosure_confirmation(
            context,
            [resolution],
            resolution.audience,
            audience,
            confirmed,
            command="resolution.reopen",
            fields={"resolution": resolution.uid},
        )


def _validate_can_open(context: CommandContext, resolution: ResolutionData) -> None:
    if resolution.scene and resolution.scene.state != SceneState.LIVE:
        raise CommandRejectedError(_("Take the table to this scene first."))
    if len(get_open_resolutions(context.snapshot)) >= MAX_OPEN_RESOLUTION_COUNT:
        raise CommandRejectedError(
            _("%d resolutions are open already. Settle or drop one first.")
            % MAX_OPEN_RESOLUTION_COUNT
        )


class MarkReadyForm(ResolutionForm):
    ready = forms.BooleanField(required=False)


@register_command("resolution.ready", MarkReadyForm, by=PLAYERS)
def mark_seat_ready(context: CommandContext, resolution: str, ready: bool) -> None:
    """Record whether the seat has finished betting, so a play-by-post GM knows when to roll."""
    resolution_data = get_unrolled_resolution(context, resolution)
    seat_uid = context.viewer.seat_uid
    ready_seat_uids = [uid for uid in resolution_data.ready_seat_uids if uid != seat_uid]
    if ready:
        ready_seat_uids.append(seat_uid)
    context.update_row(Resolution, resolution, ready=ready_seat_uids)
