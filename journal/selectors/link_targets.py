"""Resolution of `[[Name]]` links for one viewer.

A former name still resolves to its target for viewers who could view the target under that name.
A name that was secret resolves only if the viewer can read a link to it.
A page also has its aliases as names, and `folder/Title` for any number of its innermost folders.
"""

from collections.abc import Callable
from datetime import datetime
from heapq import nsmallest

from campaigns.access import ViewContext
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.markdown import split_link_name
from campaigns.models import PlaySession
from campaigns.normalization import compute_name_key, list_name_keys, normalize_for_search
from campaigns.sorting import compute_sort_key
from campaigns.visibility import Viewer
from campaigns.visibility.policy import build_row_filter
from journal.choices import LinkTargetKind
from journal.loaders import (
    get_former_names,
    get_former_names_by_key,
    query_target_versions,
)
from journal.selectors.readable_links import can_read_link
from journal.selectors.target_index import LinkTarget, get_character_index, list_target_indexes
from resolution.models import Scene

KeyLookup = Callable[[ViewContext, str], list[LinkTarget]]

MAX_NAME_LENGTH = 200


def resolve_link_name(context: ViewContext, name: str) -> tuple[list[LinkTarget], str]:
    """Return the targets called `name` or else formerly called so, and the heading after "#"."""
    for list_targets in (_list_targets_by_key, _list_targets_by_former_key):
        for target_name, heading in split_link_name(name):
            targets = _list_pages_by_path(context, target_name, list_targets)
            if targets := targets or _list_targets_by_name(context, target_name, list_targets):
                return targets, heading
    return [], ""


def find_session_uid_by_title(context: ViewContext, name: str) -> str | None:
    """An imported link can name a note that became a past session."""
    keys = {compute_name_key(title) for title, _heading in split_link_name(name)}
    sessions = context.query_visible(PlaySession).exclude(title="").order_by("number")
    rows = sessions.values_list("uid", "title")
    return next((uid for uid, title in rows if compute_name_key(title) in keys), None)


def find_link_target(context: ViewContext, uid: str) -> LinkTarget | None:
    for index in list_target_indexes(context):
        if uid in index.by_uid:
            return index.by_uid[uid]
    return None


def get_target_name_keys(context: ViewContext, target: LinkTarget) -> set[str]:
    """Return the normalized key of every name that resolves to `target`."""
    keys = set(list_name_keys(target.name))
    for alias in target.aliases:
        keys.update(
            key for key in list_name_keys(alias) if target in _list_targets_by_key(context, key)
        )
    for former_name in get_former_names(context.snapshot, target.kind, target.uid):
        former_keys = list_name_keys(former_name.name)
        if any(_list_targets_by_key(context, key) for key in former_keys):
            continue
        is_known = context.viewer.can_view(former_name.audience)
        for key in former_keys:
            if is_known or target in _list_targets_by_former_key(context, key):
                keys.add(key)
    return keys | _get_path_keys(context, target, keys)


def suggest_link_targets(context: ViewContext, query: str, count: int) -> list[LinkTarget]:
    """Return up to `count` targets: names that start with `query`, then word-prefix matches."""
    words = normalize_for_search(query).split()
    prefix = " ".join(words)
    longest_word = max(words, key=len, default="")
    candidates = (
        (key, targets_by_key)
        for index in list_target_indexes(context)
        for targets_by_key in (index.by_name_key, index.by_alias_key)
        for key in targets_by_key
        if longest_word in key
    )
    word_prefixes = [f" {word}" for word in words]
    matches = (
        (key, targets_by_key[key])
        for key, targets_by_key in candidates
        if all(word_prefix in f" {key}" for word_prefix in word_prefixes)
    )
    # A target can match under both of its keys.
    best_matches = nsmallest(
        2 * count, matches, key=lambda pair: (pair[0] != prefix, not pair[0].startswith(prefix))
    )
    keys_by_target: dict[LinkTarget, str] = {}
    for key, targets in best_matches:
        for target in targets[:count]:
            keys_by_target.setdefault(target, key)
    return [
        target._replace(suggested_name=_choose_suggested_name(context, target, key))
        for target, key in list(keys_by_target.items())[:count]
    ]


def list_character_targets(context: ViewContext) -> tuple[LinkTarget, ...]:
    return _sort_character_targets(context.snapshot, context.viewer)


@cache_by_revision
def _sort_character_targets(snapshot: Snapshot, viewer: Viewer) -> tuple[LinkTarget, ...]:
    targets_by_key = get_character_index(snapshot, viewer).by_name_key
    name_keys = sorted(targets_by_key, key=compute_sort_key)
    return tuple(dict.fromkeys(target for key in name_keys for target in targets_by_key[key]))


def _choose_suggested_name(context: ViewContext, target: LinkTarget, key: str) -> str:
    """Return a name that resolves to `target` alone, if it has one. `key` is what matched."""
    if _list_targets_by_key(context, key) != [target]:
        return target.path if target.kind == LinkTargetKind.PAGE else ""
    if key in list_name_keys(target.name):
        return ""
    return next(alias for alias in target.aliases if key in list_name_keys(alias))


def _list_targets_by_name(
    context: ViewContext, name: str, list_targets: KeyLookup
) -> list[LinkTarget]:
    keys = list_name_keys(name)
    return list(dict.fromkeys(target for key in keys for target in list_targets(context, key)))


def _list_pages_by_path(
    context: ViewContext, path: str, list_targets: KeyLookup
) -> list[LinkTarget]:
    """Prefer the page whose whole path is `path`. A leading "/" alone means the top level."""
    names = path.split("/")
    # A title can contain "/" too.
    for index in range(len(names) - 1, 0, -1):
        folder_keys = _list_folder_keys("/".join(names[:index]))
        targets = _list_targets_by_name(context, "/".join(names[index:]), list_targets)
        keys_by_page = {
            target: _list_folder_keys(target.folder)
            for target in targets
            if target.kind == LinkTargetKind.PAGE
        }
        if pages := [page for page, keys in keys_by_page.items() if keys == folder_keys]:
            return pages
        depth = len(folder_keys)
        if pages := [page for page, keys in keys_by_page.items() if keys[-depth:] == folder_keys]:
            return pages
    return []


def _list_folder_keys(folder: str) -> list[str]:
    return [compute_name_key(name) for name in folder.split("/") if name.strip()]


def _get_path_keys(context: ViewContext, target: LinkTarget, name_keys: set[str]) -> set[str]:
    """Return the keys of the `folder/name` links that resolve to `target`."""
    folder_keys = _list_folder_keys(target.folder)
    paths = (
        "/".join([*folder_keys[start:], key])
        for start in range(len(folder_keys))
        for key in name_keys
    )
    return {
        compute_name_key(path) for path in paths if target in resolve_link_name(context, path)[0]
    }


def _list_targets_by_key(context: ViewContext, key: str) -> list[LinkTarget]:
    """A name takes precedence over an alias."""
    indexes = list_target_indexes(context)
    named_targets = [target for index in indexes for target in index.by_name_key.get(key, ())]
    return named_targets or [
        target for index in indexes for target in index.by_alias_key.get(key, ())
    ]


def _list_targets_by_former_key(context: ViewContext, key: str) -> list[LinkTarget]:
    """Return the targets whose former name is `key`, preferring names that were not secret."""
    former_names = get_former_names_by_key(context.snapshot).get(key, ())
    known_uids = {name.uid for name in former_names if context.viewer.can_view(name.audience)}
    targets = {
        name.uid: target for name in former_names if (target := find_link_target(context, name.uid))
    }
    if known_targets := [targets[uid] for uid in sorted(known_uids) if uid in targets]:
        return known_targets
    return [target for target in targets.values() if _has_readable_link(context, target, key)]


def _has_readable_link(context: ViewContext, target: LinkTarget, key: str) -> bool:
    cutoff = _find_reveal_time(context, target)
    if cutoff is None:
        return False
    return can_read_link(context.snapshot, context.viewer, key, cutoff)


def _find_reveal_time(context: ViewContext, target: LinkTarget) -> datetime | None:
    """Return when the viewer last gained access to `target`, or None if it is not recorded."""
    if target.kind == LinkTargetKind.SCENE:
        return context.query_visible(Scene).get(uid=target.uid).opened_at
    versions = query_target_versions(context.snapshot, target.kind, target.uid).order_by("pk")
    hidden_pks = versions.exclude(build_row_filter(context.viewer, versions.model)).values("pk")
    later_versions = versions.filter(pk__gt=hidden_pks.reverse()[:1])
    return later_versions.values_list("created_at", flat=True).first()
