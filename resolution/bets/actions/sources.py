"""Resolves a Bet's source truth and betting character."""

from contextlib import suppress

from django.http import Http404
from django.utils.translation import gettext as _

from campaigns.access import ViewContext
from campaigns.commands import CommandRejectedError
from campaigns.markdown import strip_wiki_links
from campaigns.normalization import compute_name_key
from campaigns.transactions import CommandContext
from campaigns.value_types import Quote
from campaigns.visibility import TABLE
from campaigns.visibility.quotes import build_quote, serialize_quotes
from campaigns.visibility.sources import build_source_ref
from resolution.bets.actions.guards import require_character_control
from resolution.choices import ResolutionState
from resolution.data.balance import BetData
from resolution.data.resolutions import ResolutionData
from resolution.loaders.bets import find_contribution, list_contributions
from resolution.models import Bet, Contribution, SceneTruth
from resolution.scenes.actions import truths
from resolution.selectors.bet_sources import iter_bet_sources
from resolution.selectors.bettable_truths import (
    BettableTruth,
    list_bettable_scene_truths,
    list_bettable_sheet_truths,
)
from resolution.selectors.scene_truths import (
    WORLD_SCOPE,
    get_scene_truth,
    list_scene_and_world_truths,
    require_truth,
)
from sheets.actions.consequences import reveal_truth
from sheets.character_data import CharacterData
from sheets.loaders import get_all_wordings, get_characters
from sheets.quotes import quote_entry, quote_name
from sheets.selectors.characters import can_control, get_character, get_truth, list_own_characters


def get_source_wording(
    context: ViewContext, resolution: ResolutionData, sheet_uid: str, truth_uid: str
) -> str:
    if sheet_uid:
        return strip_wiki_links(get_truth(context, sheet_uid, truth_uid).wording)
    available_truths = list_scene_and_world_truths(context, resolution.scene_uid)
    truth = require_truth(available_truths, truth_uid)
    if truth.frame_factor:
        raise CommandRejectedError(_("A Frame Factor closes a possibility. It gives no die."))
    return strip_wiki_links(truth.wording)


def index_public_truths(
    context: ViewContext, resolution: ResolutionData, bettor_uid: str
) -> dict[str, BettableTruth]:
    """Index by name key the truths that are not secret: the bettor's, the scene's and the world's.

    `bettor_uid` is the `by` field of `bet.add`. For equal keys, that order is the precedence.
    """
    snapshot, viewer = context.snapshot, context.viewer
    candidates: list[BettableTruth] = []
    contribution = find_contribution(snapshot, resolution.pk, bettor_uid)
    character_uid = contribution.character if contribution else bettor_uid
    if bettor := find_bettor(context, resolution, character_uid, ""):
        candidates += list_bettable_sheet_truths(snapshot, viewer, bettor.uid)
    for scene_uid in dict.fromkeys([resolution.scene_uid, WORLD_SCOPE]):
        candidates += list_bettable_scene_truths(snapshot, viewer, scene_uid)
    public_truths = (truth for truth in reversed(candidates) if not truth.is_secret)
    return {compute_name_key(truth.wording): truth for truth in public_truths}


def quote_truth(sheet_uid: str, truth_uid: str, wording: str) -> Quote:
    """A Bet quotes its truth even if its author worded it. Without a truth, it is typed text."""
    if sheet_uid and truth_uid:
        return quote_entry(sheet_uid, truth_uid, wording)
    return build_quote(wording, build_source_ref(SceneTruth, truth_uid) if truth_uid else "")


def reveal_source_truth(
    context: CommandContext, resolution: ResolutionData, sheet_uid: str, truth_uid: str
) -> None:
    """Reveal a secret truth that is bet, once the resolution is open."""
    if not truth_uid or resolution.state != ResolutionState.OPEN:
        return
    # Sheet and world truths are visible outside a limited scene, so there they stay secret.
    is_public = resolution.audience == TABLE
    if sheet_uid:
        if is_public and get_truth(context, sheet_uid, truth_uid).secrecy:
            reveal_truth(context, sheet_uid, truth_uid, resolution.change_origin)
    elif context.viewer.is_gm and (is_public or get_scene_truth(context, truth_uid).scene_uid):
        truths.reveal_scene_truth(context, truth_uid)


def reveal_bet_sources(context: CommandContext, resolution: ResolutionData) -> None:
    """Reveal each Bet's source truth, replacing outdated, possibly secret wordings and names.

    The quotes of a prepared resolution are shown to the seats of this moment.
    """
    for contribution in list_contributions(context.snapshot, resolution.pk):
        character = get_characters(context.snapshot).get(contribution.character)
        if character and contribution.quotes:
            name = quote_name(character.uid, character.name)
            context.update_row(
                Contribution, contribution.uid, **serialize_quotes(context.snapshot, name=name)
            )
    for bet, wording, _secret in list(iter_bet_sources(context, resolution)):
        is_outdated = bet.wording != wording and _has_former_wording(context, bet)
        quote = quote_truth(bet.sheet, bet.truth, wording if is_outdated else bet.wording)
        context.update_row(Bet, bet.uid, **serialize_quotes(context.snapshot, wording=quote))
        # The truth may have been removed since the Bet was prepared.
        with suppress(Http404):
            reveal_source_truth(context, resolution, bet.sheet, bet.truth)


def _has_former_wording(context: CommandContext, bet: BetData) -> bool:
    """Return whether the wording of `bet` is an earlier wording of its source truth."""
    if bet.sheet:
        wordings = get_all_wordings(context.snapshot, bet.sheet, frozenset([bet.truth]))
    else:
        truth = context.require_row(SceneTruth, bet.truth)
        wordings = frozenset(wording for wording, _audience in truth.former_wordings)
    return bet.wording in map(strip_wiki_links, wordings)


def get_controlled_character(context: ViewContext, character_uid: str) -> CharacterData:
    character = get_character(context, character_uid)
    require_character_control(context, character_uid)
    return character


def find_bettor(
    context: ViewContext, resolution: ResolutionData, requested_uid: str, sheet_uid: str
) -> CharacterData | None:
    """Prefer the character `sheet_uid`, then `requested_uid`, then the player's own character."""
    participant_uids = {
        contribution.character
        for contribution in list_contributions(context.snapshot, resolution.pk)
    }
    if sheet_uid and can_control(context, sheet_uid):
        owner = get_character(context, sheet_uid)
        if sheet_uid in participant_uids or (owner.players and not owner.shared):
            return owner
    if requested_uid:
        return get_controlled_character(context, requested_uid)
    own_characters = [] if context.viewer.is_gm else list_own_characters(context)
    for character in own_characters:
        if character.uid in participant_uids:
            return character
    return own_characters[0] if own_characters else None
