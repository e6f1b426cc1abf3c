"""The truths that a viewer can bet, worded as their Bets would be."""

from functools import lru_cache
from typing import NamedTuple

from campaigns.access import ViewContext
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.markdown import strip_wiki_links
from campaigns.visibility import Viewer
from resolution.selectors.scene_truths import list_visible_scene_truths
from sheets.selectors.characters import get_character, get_sheet


class BettableTruth(NamedTuple):
    uid: str
    # The character's uid; empty for a scene or world truth.
    sheet: str
    wording: str
    is_secret: bool


@cache_by_revision
def list_bettable_sheet_truths(
    snapshot: Snapshot, viewer: Viewer, character_uid: str
) -> tuple[BettableTruth, ...]:
    context = ViewContext(snapshot, viewer)
    is_hidden = get_character(context, character_uid).hidden
    return tuple(
        _get_truth(
            truth.id,
            character_uid,
            truth.wording,
            is_hidden or bool(truth.secrecy),
        )
        for truth in get_sheet(context, character_uid).truths
    )


@cache_by_revision
def list_bettable_scene_truths(
    snapshot: Snapshot, viewer: Viewer, scene_uid: str
) -> tuple[BettableTruth, ...]:
    """An empty `scene_uid` selects the world's truths."""
    return tuple(
        _get_truth(truth.uid, "", truth.wording, truth.hidden)
        for truth in list_visible_scene_truths(ViewContext(snapshot, viewer), scene_uid)
        if not truth.frame_factor
    )


@lru_cache(maxsize=1024)
def _get_truth(uid: str, character_uid: str, wording: str, is_secret: bool) -> BettableTruth:
    """Return an instance that seats share. `wording` has at most 500 characters."""
    return BettableTruth(uid, character_uid, strip_wiki_links(wording), is_secret)
