"""Selectors for applied and proposed consequences, and for the traces of a roll."""

from dataclasses import dataclass

from django.http import Http404

from campaigns.access import ViewContext, require_found
from campaigns.cache import Snapshot
from campaigns.selectors import get_seats
from campaigns.visibility import Viewer
from campaigns.visibility.quotes import resolve_quotes
from resolution.choices import ResultForm
from resolution.data.consequences import ConsequenceData
from resolution.data.resolutions import ResolutionData
from resolution.loaders.bets import list_contributions
from resolution.loaders.consequences import (
    list_proposals,
    list_resolution_consequences,
)
from resolution.loaders.rolls import list_unvoided_rolls
from resolution.selectors.result_forms import get_result_forms
from resolution.selectors.rolls import find_verdict
from rulesets import engine
from rulesets.selectors.table_rules import get_table_rules
from sheets.loaders import get_characters
from sheets.selectors.characters import can_control, get_character


@dataclass(frozen=True)
class SuggestedConsequence:
    """A consequence that the roll requires and that has not been created yet."""

    character: str
    name: str
    trace: str


def list_visible_consequences(
    context: ViewContext, resolution: ResolutionData
) -> tuple[ConsequenceData, ...]:
    """Omit a consequence with a quote that the viewer cannot read."""
    consequences = context.viewer.filter_visible(
        list_resolution_consequences(context.snapshot, resolution.pk)
    )
    quotes = (quote for consequence in consequences for quote in consequence.quotes)
    masks = resolve_quotes(context.snapshot, context.viewer, quotes)
    return tuple(
        consequence for consequence in consequences if masks.keys().isdisjoint(consequence.quotes)
    )


def list_own_proposals(context: ViewContext) -> list[ConsequenceData]:
    """Return the proposals for the characters that the viewer plays."""
    proposals = [
        consequence
        for consequence in list_proposals(context.snapshot)
        if context.viewer.can_view(consequence.audience)
    ]
    characters_by_uid = get_characters(context.snapshot) if proposals else {}
    return [
        consequence
        for consequence in proposals
        if characters_by_uid[consequence.character].is_played_by(context.viewer)
    ]


def requires_consent(context: ViewContext, character_uid: str, audience: str) -> bool:
    """Return whether a change must be a proposal, since the character's player can view it."""
    character = get_character(context, character_uid)
    if character.is_played_by(context.viewer):
        return False
    if get_table_rules(context.snapshot).gm_writes_directly:
        return False
    viewers = (Viewer(seat.uid, seat.role) for seat in get_seats(context.snapshot).values())
    return any(character.is_played_by(viewer) and viewer.can_view(audience) for viewer in viewers)


def get_proposal(context: ViewContext, uid: str) -> ConsequenceData:
    matches = (proposal for proposal in list_proposals(context.snapshot) if proposal.uid == uid)
    proposal = require_found(next(matches, None))
    is_visible = context.viewer.can_view(proposal.audience)
    if not is_visible or not can_control(context, proposal.character):
        raise Http404
    return proposal


def list_character_traces(snapshot: Snapshot, resolution: ResolutionData) -> list[tuple[str, str]]:
    """Return `(character_uid, trace_kind)` for each trace of the non-voided rolls."""
    verdict = find_verdict(snapshot, resolution)
    forms = get_result_forms(resolution, verdict) if verdict else ()
    roll_traces = engine.compute_traces(
        [roll.public_view for roll in list_unvoided_rolls(snapshot, resolution)],
        exploit=ResultForm.YES_AND in forms,
        fiasco=ResultForm.NO_AND in forms,
    )
    character_uid_by_contribution = {
        contribution.uid: contribution.character
        for contribution in list_contributions(snapshot, resolution.pk)
    }
    return [
        (character_uid_by_contribution[trace.key], trace.kind)
        for trace in roll_traces
        if character_uid_by_contribution.get(trace.key)
    ]


def list_suggested_consequences(
    context: ViewContext, resolution: ResolutionData
) -> tuple[SuggestedConsequence, ...]:
    existing_keys = {
        (consequence.character, consequence.trace)
        for consequence in list_visible_consequences(context, resolution)
    }
    characters_by_uid = get_characters(context.snapshot)
    return tuple(
        SuggestedConsequence(character_uid, characters_by_uid[character_uid].name, kind)
        for character_uid, kind in list_character_traces(context.snapshot, resolution)
        if kind != "illumination" and (character_uid, kind) not in existing_keys
        if can_control(context, character_uid)
    )
