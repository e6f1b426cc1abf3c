"""The pages, characters and scenes that one viewer can link to, indexed by name."""

import re
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

from django.urls import reverse

from campaigns.access import ViewContext
from campaigns.bounded_cache import MEGABYTE, cache_by_size
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.normalization import list_name_keys
from campaigns.query_cache import ValuesQuerySet
from campaigns.viewer_queries import compile_viewer_query
from campaigns.visibility import TABLE, Viewer
from journal.choices import LinkTargetKind
from journal.selectors.listing import list_page_entries
from resolution.models import Scene
from sheets.selectors.characters import list_visible_characters


class LinkTarget(NamedTuple):
    campaign_uid: str
    kind: LinkTargetKind
    uid: str
    name: str
    is_secret: bool
    folder: str = ""
    aliases: tuple[str, ...] = ()
    # In a suggestion: the alias that matched, or else the path if other targets have its name.
    suggested_name: str = ""

    @property
    def link_text(self) -> str:
        return " ".join(re.sub(r"[][|]", " ", self.suggested_name or self.name).split())

    @property
    def matched_alias(self) -> str:
        return self.suggested_name if self.suggested_name in self.aliases else ""

    @property
    def path(self) -> str:
        return f"{self.folder}/{self.name}"

    @property
    def url(self) -> str:
        return reverse(self.kind.value, args=[self.campaign_uid, self.uid])


class TargetIndex(NamedTuple):
    """The targets of one kind that a viewer can view, newest first."""

    by_uid: Mapping[str, LinkTarget]
    # A name with an apostrophe has two keys.
    by_name_key: Mapping[str, list[LinkTarget]]
    by_alias_key: Mapping[str, list[LinkTarget]]


# (uid, name, audience), and a page's folder and aliases.
TargetRow = tuple[Any, ...]

# One new name rebuilds a whole index, so the keys of the unchanged names are cached.
_list_cached_name_keys = cache_by_size(16 * MEGABYTE)(list_name_keys)


def list_target_indexes(context: ViewContext) -> list[TargetIndex]:
    return [
        load(context.snapshot, context.viewer)
        for load in (get_character_index, get_page_index, _get_scene_index)
    ]


@cache_by_revision
def get_page_index(snapshot: Snapshot, viewer: Viewer) -> TargetIndex:
    entries = sorted(
        list_page_entries(ViewContext(snapshot, viewer)), key=attrgetter("pk"), reverse=True
    )
    rows = tuple(map(attrgetter("uid", "title", "audience", "folder", "aliases"), entries))
    return _build_target_index(snapshot.uid, LinkTargetKind.PAGE, rows)


@cache_by_revision
def get_character_index(snapshot: Snapshot, viewer: Viewer) -> TargetIndex:
    visible_characters = reversed(list_visible_characters(ViewContext(snapshot, viewer)))
    rows = tuple(
        (character.uid, character.name, character.audience) for character in visible_characters
    )
    return _build_target_index(snapshot.uid, LinkTargetKind.CHARACTER, rows)


@cache_by_revision
def _get_scene_index(snapshot: Snapshot, viewer: Viewer) -> TargetIndex:
    rows = tuple(_select_scene_titles(ViewContext(snapshot, viewer)))
    return _build_target_index(snapshot.uid, LinkTargetKind.SCENE, rows)


@compile_viewer_query
def _select_scene_titles(context: ViewContext) -> ValuesQuerySet:
    return context.query_visible(Scene).order_by("-pk").values_list("uid", "title", "audience")


@cache_by_size(32 * MEGABYTE)
def _build_target_index(
    campaign_uid: str, kind: LinkTargetKind, rows: tuple[TargetRow, ...]
) -> TargetIndex:
    """Cached by `rows`, because most writes to a page, sheet or scene change no name."""
    by_uid = {
        uid: LinkTarget(campaign_uid, kind, uid, name, audience != TABLE, *page_columns)
        for uid, name, audience, *page_columns in rows
    }
    keyed_targets = (
        (key, target) for target in by_uid.values() for key in _list_cached_name_keys(target.name)
    )
    aliased_targets = (
        (key, target)
        for target in by_uid.values()
        for key in {key for alias in target.aliases for key in _list_cached_name_keys(alias)}
    )
    return TargetIndex(
        by_uid, _group_targets_by_key(keyed_targets), _group_targets_by_key(aliased_targets)
    )


def _group_targets_by_key(
    pairs: Iterable[tuple[str, LinkTarget]],
) -> Mapping[str, list[LinkTarget]]:
    groups: dict[str, list[LinkTarget]] = {}
    for key, target in pairs:
        groups.setdefault(key, []).append(target)
    return groups
