"""The current state of the truths that a resolution's Bets were copied from."""

from collections.abc import Iterator
from typing import NamedTuple

from django.http import Http404

from campaigns.access import ViewContext, require_gm
from campaigns.cache import Snapshot
from campaigns.markdown import strip_wiki_links
from resolution.data.balance import BetData
from resolution.data.resolutions import ResolutionData
from resolution.data.scenes import SceneData
from resolution.loaders.bets import list_bets
from resolution.loaders.scenes import list_cast_members
from resolution.selectors.balance import get_visible_balance
from resolution.selectors.scene_truths import get_scene_truth
from sheets.loaders import get_characters
from sheets.selectors.characters import get_character, get_truth


class BetSource(NamedTuple):
    bet: BetData
    wording: str
    secret: bool


def iter_bet_sources(context: ViewContext, resolution: ResolutionData) -> Iterator[BetSource]:
    """Require a GM, because the wordings are not masked."""
    require_gm(context)
    for bet in list_bets(context.snapshot, resolution.pk):
        try:
            if bet.truth:
                yield _build_bet_source(context, bet)
        except Http404:
            # The truth has been removed and may have been secret.
            yield BetSource(bet, bet.wording, secret=True)


def _build_bet_source(context: ViewContext, bet: BetData) -> BetSource:
    if bet.sheet:
        wording = get_truth(context, bet.sheet, bet.truth).wording
    else:
        wording = get_scene_truth(context, bet.truth).wording
    secret = is_source_secret(context, bet.sheet, bet.truth)
    return BetSource(bet, strip_wiki_links(wording), secret)


def is_source_secret(context: ViewContext, sheet_uid: str, truth_uid: str) -> bool:
    """An empty `sheet_uid` selects a scene or world truth."""
    if not sheet_uid:
        return get_scene_truth(context, truth_uid).hidden
    entry = get_truth(context, sheet_uid, truth_uid)
    return bool(entry.secrecy) or get_character(context, sheet_uid).hidden


def list_revealed_secrets(context: ViewContext, resolution: ResolutionData) -> tuple[str, ...]:
    """Return the hidden names and the secret truths that opening `resolution` reveals."""
    wordings = [source.wording for source in iter_bet_sources(context, resolution) if source.secret]
    names = (
        entry.viewpoint.name
        for entry in get_visible_balance(context, resolution).entries
        if entry.contribution.character
        and is_name_hidden(context.snapshot, resolution.scene, entry.contribution.character)
    )
    return (*names, *wordings)


def is_name_hidden(snapshot: Snapshot, scene: SceneData | None, character_uid: str) -> bool:
    """Return whether neither the sheet nor the cast of `scene` shows the character's name."""
    members = list_cast_members(snapshot, scene.pk) if scene else ()
    is_in_cast = any(member.character == character_uid and not member.hidden for member in members)
    return get_characters(snapshot)[character_uid].hidden and not is_in_cast
