"""The actions pending for one seat."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.urls import reverse

from campaigns.access import ViewContext
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.selectors import SeatData, get_seats
from campaigns.visibility import TABLE, Viewer
from notifications.choices import ActionCode
from resolution.data.resolutions import ResolutionData
from resolution.loaders.bets import list_contributions
from resolution.loaders.rolls import find_current_roll
from resolution.selectors.consequences import list_own_proposals
from resolution.selectors.resolutions import list_bettor_seat_uids, list_visible_open_resolutions
from resolution.selectors.rolls import list_unrevealed_contributions
from rulesets import engine
from sheets.character_data import CharacterData
from sheets.loaders import get_characters


@dataclass(frozen=True)
class PendingAction:
    code: ActionCode
    resolution: str
    scene: str
    focus: str

    def build_path(self, campaign_uid: str) -> str:
        query = {"scene": self.scene, "resolution": self.resolution}
        return reverse("table", args=[campaign_uid], query=query)


def list_pending_actions(context: ViewContext) -> tuple[PendingAction, ...]:
    return _load_pending_actions(context.snapshot, context.viewer)


def list_public_pending_actions(snapshot: Snapshot, seat: SeatData) -> list[PendingAction]:
    """Return the pending actions of `seat` that the whole table knows of."""
    if not _can_be_awaited(snapshot, Viewer(seat.uid, seat.role)):
        return []
    context = build_context_without_dice(snapshot, seat)
    actions = (
        PendingAction(code, resolution.uid, resolution.scene_uid, resolution.frame.focus)
        for resolution in list_visible_open_resolutions(context)
        if resolution.audience == TABLE
        for code in _iter_action_codes(context, resolution, skip_hidden_characters=True)
    )
    return list(dict.fromkeys(actions))


def build_context_without_dice(snapshot: Snapshot, seat: SeatData) -> ViewContext:
    """An impersonating viewer sees no unrevealed dice, not even those that `seat` threw."""
    return ViewContext(snapshot, Viewer(seat.uid, seat.role, impersonator_seat_uid=seat.uid))


def _can_be_awaited(snapshot: Snapshot, viewer: Viewer) -> bool:
    return viewer.can_play and not get_seats(snapshot)[viewer.seat_uid].is_away


@cache_by_revision
def _load_pending_actions(snapshot: Snapshot, viewer: Viewer) -> tuple[PendingAction, ...]:
    if not _can_be_awaited(snapshot, viewer):
        return ()
    context = ViewContext(snapshot, viewer)
    pending = [
        (code, resolution)
        for resolution in list_visible_open_resolutions(context)
        for code in _iter_action_codes(context, resolution)
    ]
    proposals = list_own_proposals(context)
    pending += [(ActionCode.PROPOSAL, proposal.resolution) for proposal in proposals]
    actions = (
        PendingAction(code, resolution.uid, resolution.scene_uid, resolution.frame.focus)
        for code, resolution in pending
    )
    return tuple(dict.fromkeys(actions))


def _iter_action_codes(
    context: ViewContext, resolution: ResolutionData, *, skip_hidden_characters: bool = False
) -> Iterator[ActionCode]:
    roll = find_current_roll(context.snapshot, resolution)
    if roll is None:
        bettor_seat_uids = set(list_bettor_seat_uids(context.snapshot, resolution))
        unready_seat_uids = bettor_seat_uids.difference(resolution.ready_seat_uids)
        if context.viewer.seat_uid in unready_seat_uids:
            yield ActionCode.BETS
        elif context.viewer.is_gm and not unready_seat_uids:
            yield ActionCode.ROLL
        return
    roll_view = roll.get_view(context.viewer)
    for prompt in roll_view.prompts:
        character = _find_prompt_character(context.snapshot, resolution, prompt)
        if skip_hidden_characters and character and character.hidden:
            continue
        if _is_prompt_assignee(context, character, prompt):
            yield ActionCode.DICE if prompt.kind in ("dice", "successes") else ActionCode.CHOICE
    # A reveal becomes pending only after the last prompt, so that its answer notifies the GM.
    is_ready_to_reveal = not roll_view.prompts and list_unrevealed_contributions(roll_view)
    if context.viewer.is_gm and (roll_view.verdict or is_ready_to_reveal):
        yield ActionCode.SETTLE if roll_view.verdict else ActionCode.REVEAL


def _find_prompt_character(
    snapshot: Snapshot, resolution: ResolutionData, prompt: engine.Prompt
) -> CharacterData | None:
    contributions_by_uid = {
        contribution.uid: contribution
        for contribution in list_contributions(snapshot, resolution.pk)
    }
    return get_characters(snapshot).get(contributions_by_uid[prompt.key].character)


def _is_prompt_assignee(
    context: ViewContext, character: CharacterData | None, prompt: engine.Prompt
) -> bool:
    """A GM may answer any prompt, but is assigned only those that no present player can answer."""
    seats = get_seats(context.snapshot).values()
    viewers = (Viewer(seat.uid, seat.role) for seat in seats if not seat.is_away)
    if character and prompt.kind != "successes" and any(map(character.is_played_by, viewers)):
        return character.is_played_by(context.viewer)
    return context.viewer.is_gm
