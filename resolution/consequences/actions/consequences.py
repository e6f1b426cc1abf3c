"""Commands that apply a resolution's consequences to a sheet, its scene or the world."""

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.access import require_found
from campaigns.commands import PLAYERS, CommandRejectedError, CommandResult, register_command
from campaigns.fields import SingleLineField, UidField
from campaigns.transactions import CommandContext
from campaigns.visibility import GMS, TABLE, intersect_audiences
from campaigns.visibility.quotes import serialize_quotes
from resolution.bets.actions.event_logging import create_resolution_event, is_gm_acting_for_player
from resolution.bets.actions.sources import get_controlled_character
from resolution.bets.forms import ResolutionForm
from resolution.choices import (
    MANUAL_CHANGE_CHOICES,
    ConsequenceChange,
    ConsequencePlace,
    ConsequenceState,
)
from resolution.consequences.actions.settlement import get_decided_resolution
from resolution.consequences.events import (
    CONSEQUENCE_DECLINED,
    CONSEQUENCE_WITHDRAWN,
    CONSEQUENCE_WRITTEN,
)
from resolution.data.resolutions import ResolutionData
from resolution.loaders.consequences import get_minimum_secrecy
from resolution.models import Consequence
from resolution.scenes.actions.truths import (
    add_truth_as_consequence,
    remove_truth_as_consequence,
    reword_truth_as_consequence,
)
from resolution.selectors.consequences import get_proposal, requires_consent
from resolution.selectors.scene_truths import WORLD_SCOPE, list_visible_scene_truths, require_truth
from sheets.actions.consequences import add_truth, remove_truth, transform_truth
from sheets.document import edits
from sheets.document.limits import MAX_TITLE_LENGTH, MAX_WORDING_LENGTH
from sheets.document.sheet import Entry, Secrecy, generate_part_id
from sheets.quotes import quote_entry, quote_name
from sheets.selectors.characters import get_character, get_secrecy_audience, get_sheet, get_truth

SUGGESTED_TRACE_KINDS = ("attachment", "bound_spirit", "departing_spirit", "breach")


class WriteConsequenceForm(ResolutionForm):
    place = forms.ChoiceField(choices=ConsequencePlace.choices)
    character = UidField(required=False)
    change = forms.ChoiceField(choices=MANUAL_CHANGE_CHOICES, required=False)
    truth = SingleLineField(16, required=False)
    wording = SingleLineField(
        MAX_WORDING_LENGTH, required=False, label=gettext_lazy("The new truth")
    )
    chapter = SingleLineField(MAX_TITLE_LENGTH, required=False, label=gettext_lazy("Chapter"))
    trace = forms.ChoiceField(
        choices=[(trace, trace) for trace in SUGGESTED_TRACE_KINDS], required=False
    )


@register_command("consequence.write", WriteConsequenceForm, by=PLAYERS)
def write_consequence(
    context: CommandContext, resolution: str, change: str, **field_values: str
) -> CommandResult:
    resolution_data, _verdict = get_decided_resolution(context, resolution)
    row = Consequence(
        audience=resolution_data.audience,
        campaign_id=context.snapshot.pk,
        resolution_id=resolution_data.pk,
        seat_id=require_found(context.seat_id),
        change=change or ConsequenceChange.ADD,
        **field_values,
    )
    if row.change == ConsequenceChange.REMOVE:
        row.wording = ""
    elif not row.wording:
        raise CommandRejectedError(_("Write what is now true."), field="wording")
    if row.place == ConsequencePlace.SHEET:
        _propose_or_apply_to_sheet(context, resolution_data, row)
    else:
        _apply_to_scene_or_world(context, resolution_data, row)
    row.save()
    return CommandResult(uid=row.uid)


class ProposalForm(forms.Form):
    consequence = UidField()


class AcceptProposalForm(ProposalForm):
    wording = SingleLineField(
        MAX_WORDING_LENGTH, required=False, label=gettext_lazy("The new truth")
    )


@register_command("consequence.accept", AcceptProposalForm, by=PLAYERS)
def accept_proposal(context: CommandContext, consequence: str, wording: str) -> None:
    resolution_data = get_proposal(context, consequence).resolution
    row = context.require_row(Consequence, consequence)
    # A removal has no wording to replace.
    if row.wording and wording:
        row.wording = wording
    secrecy = _populate_from_sheet(context, resolution_data, row)
    _apply_to_sheet(context, resolution_data, row, secrecy)
    row.save()


@register_command("consequence.decline", ProposalForm, by=PLAYERS)
def decline_proposal(context: CommandContext, consequence: str) -> None:
    """The character's player declines a proposal; any other GM withdraws it."""
    proposal = get_proposal(context, consequence)
    is_player = get_character(context, proposal.character).is_played_by(context.viewer)
    event_type = CONSEQUENCE_DECLINED if is_player else CONSEQUENCE_WITHDRAWN
    context.update_row(Consequence, consequence, state=ConsequenceState.DECLINED)
    create_resolution_event(
        context,
        proposal.resolution,
        event_type(name=quote_name(proposal.character, proposal.name)),
        limited_to=proposal.audience,
        character=proposal.character,
    )


def _propose_or_apply_to_sheet(
    context: CommandContext, resolution: ResolutionData, row: Consequence
) -> None:
    secrecy = _populate_from_sheet(context, resolution, row)
    if requires_consent(context, row.character, row.audience):
        row.state = ConsequenceState.PROPOSED
        # The stored audience only marks secrecy: see `compute_consequence_audience`.
        if not secrecy:
            row.audience = TABLE
    else:
        _apply_to_sheet(context, resolution, row, secrecy)


def _populate_from_sheet(
    context: CommandContext, resolution: ResolutionData, row: Consequence
) -> Secrecy:
    """Refresh `row` from the sheet, which may have changed, and return the truth's secrecy."""
    character = get_controlled_character(context, row.character)
    if row.change == ConsequenceChange.ADD:
        chapters = edits.list_chapters_by_title(
            get_sheet(context, character.uid), row.chapter or _("Traces")
        )
        secrecy = min((chapter.secrecy for chapter in chapters), default=Secrecy.TABLE)
        if row.state == ConsequenceState.PROPOSED:
            secrecy = max(secrecy, get_minimum_secrecy(row))
    else:
        truth = get_truth(context, character.uid, row.truth)
        row.was = truth.wording
        secrecy = truth.secrecy
    row.name = character.name
    row.audience = intersect_audiences(
        resolution.audience, get_secrecy_audience(context.snapshot, character, secrecy)
    )
    return secrecy


def _apply_to_sheet(
    context: CommandContext, resolution: ResolutionData, row: Consequence, secrecy: Secrecy
) -> None:
    character_uid = row.character
    origin = resolution.change_origin
    if row.change == ConsequenceChange.ADD:
        row.truth = generate_part_id()
        truth = Entry(row.wording, secrecy=secrecy, id=row.truth)
        chapter = row.chapter or _("Traces")
        row.version = add_truth(context, character_uid, chapter, truth, origin)
    elif row.change == ConsequenceChange.TRANSFORM:
        row.version = transform_truth(context, character_uid, row.truth, row.wording, origin)
    else:
        row.version = remove_truth(context, character_uid, row.truth, origin)
    row.state = ConsequenceState.WRITTEN
    stood_in = is_gm_acting_for_player(context, context.viewer.seat_uid, character_uid)
    name = quote_name(character_uid, row.name)
    was = quote_entry(character_uid, row.truth, row.was)
    wording = quote_entry(character_uid, row.truth, row.wording)
    row.quotes = serialize_quotes(context.snapshot, name=name, was=was, wording=wording)["quotes"]
    payload = CONSEQUENCE_WRITTEN(
        place=row.place, name=name, change=row.change, was=was, wording=wording, stood_in=stood_in
    )
    create_resolution_event(
        context, resolution, payload, limited_to=row.audience, character=character_uid
    )


def _apply_to_scene_or_world(
    context: CommandContext, resolution: ResolutionData, row: Consequence
) -> None:
    if not context.viewer.is_gm:
        raise CommandRejectedError(_("Only the GM can do that."))
    scene_uid = (
        require_found(resolution.scene).uid if row.place == ConsequencePlace.SCENE else WORLD_SCOPE
    )
    row.character = ""
    row.state = ConsequenceState.WRITTEN
    if row.change == ConsequenceChange.ADD:
        row.truth = add_truth_as_consequence(context, scene_uid, row.wording, resolution.uid)
        return
    truth = require_truth(list_visible_scene_truths(context, scene_uid), row.truth)
    row.was = truth.wording
    if truth.hidden:
        row.audience = GMS
    if row.change == ConsequenceChange.TRANSFORM:
        reword_truth_as_consequence(context, row.truth, row.wording, resolution.uid)
    else:
        remove_truth_as_consequence(context, row.truth, resolution.uid)
