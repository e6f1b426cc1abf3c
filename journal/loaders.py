"""Unfiltered reads of journal pages, and of the former names of link targets."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.models import CampaignScopedModel
from campaigns.normalization import list_name_keys
from campaigns.query_cache import ValuesQuerySet, select_parsed_rows
from journal.choices import LinkTargetKind
from journal.models import Page, PageVersion
from journal.page_data import JournalPageData, PageEntry
from resolution.models import Scene
from sheets.models import SheetVersion


@cache_by_revision
def find_unfiltered_page(
    snapshot: Snapshot, uid: str, with_comments: bool
) -> JournalPageData | None:
    versions = PageVersion.objects.filter(page__campaign=snapshot.pk, page__uid=uid)
    if not with_comments:
        versions = versions.filter(is_comment_edit=False)
    versions = versions.defer("text", "gm_text")
    latest_version = versions.select_related("page__author", "seat").order_by("pk").last()
    if not latest_version:
        return None
    return JournalPageData(
        pk=latest_version.page.pk,
        uid=uid,
        title=latest_version.page.title,
        text=latest_version.page.text,
        gm_text=latest_version.page.gm_text if with_comments else "",
        folder=latest_version.page.folder,
        tags=tuple(latest_version.page.tags),
        aliases=tuple(latest_version.page.aliases),
        author_seat_uid=latest_version.page.author.uid,
        audience=latest_version.page.audience,
        is_deleted=latest_version.page.deleted_at is not None,
        version_uid=latest_version.uid,
        editor_name=latest_version.seat.name,
        edited_at=latest_version.created_at,
    )


@cache_by_revision
def list_unfiltered_entries(snapshot: Snapshot) -> tuple[PageEntry, ...]:
    """Return every page, most recently updated first."""
    entries = select_parsed_rows(_query_entries, _parse_entry, snapshot.pk)
    return tuple(sorted(entries, key=attrgetter("updated_at", "pk"), reverse=True))


def _query_entries(campaign_id: int) -> ValuesQuerySet:
    return Page.objects.filter(campaign=campaign_id).values_list(
        "pk",
        "uid",
        "title",
        "folder",
        "tags",
        "aliases",
        "author__uid",
        "audience",
        "updated_at",
        "deleted_at",
    )


def _parse_entry(row: tuple[Any, ...]) -> PageEntry:
    pk, uid, title, folder, tags, aliases, author, audience, updated_at, deleted_at = row
    return PageEntry(
        pk,
        uid,
        title,
        folder,
        tuple(tags),
        tuple(aliases),
        author,
        audience,
        updated_at,
        bool(deleted_at),
    )


class FormerName(NamedTuple):
    uid: str
    name: str
    # The target's audience while it had this name.
    audience: str


_VERSION_MODELS: dict[LinkTargetKind, tuple[type[CampaignScopedModel], str, str]] = {
    LinkTargetKind.PAGE: (PageVersion, "page", "title"),
    LinkTargetKind.CHARACTER: (SheetVersion, "character", "name"),
}


@cache_by_revision
def get_former_names_by_key(snapshot: Snapshot) -> Mapping[str, list[FormerName]]:
    """Scans every version, so call it only for a name that no target currently has."""
    names_by_key: dict[str, list[FormerName]] = {}
    for kind in LinkTargetKind:
        for former_name in sorted(get_former_names(snapshot, kind)):
            for key in list_name_keys(former_name.name):
                names_by_key.setdefault(key, []).append(former_name)
    return names_by_key


def get_former_names(snapshot: Snapshot, kind: LinkTargetKind, uid: str = "") -> set[FormerName]:
    """Return the former names of `uid` or, if it is empty, of all targets, secret ones included."""
    if kind == LinkTargetKind.SCENE:
        return _read_former_names(snapshot, Scene, "former_titles", uid)
    _model, owner_field, name_field = _VERSION_MODELS[kind]
    versions = query_target_versions(snapshot, kind, uid)
    renamed_versions = versions.exclude(**{name_field: F(f"{owner_field}__{name_field}")})
    rows = renamed_versions.values_list(f"{owner_field}__uid", name_field, "audience")
    former_names = set(map(FormerName._make, rows))
    if kind == LinkTargetKind.PAGE:
        former_names |= _read_former_names(snapshot, Page, "former_paths", uid)
    return former_names


def _read_former_names(
    snapshot: Snapshot, model: type[CampaignScopedModel], field_name: str, uid: str
) -> set[FormerName]:
    """Read a field that holds [name, audience] pairs."""
    condition = Q(uid=uid) if uid else ~Q(**{field_name: []})
    rows = model._default_manager.filter(condition, campaign=snapshot.pk)
    return {
        FormerName(row_uid, name, audience)
        for row_uid, pairs in rows.values_list("uid", field_name)
        for name, audience in pairs
    }


def query_target_versions(snapshot: Snapshot, kind: LinkTargetKind, uid: str) -> QuerySet[Any]:
    model, owner_field, _name_field = _VERSION_MODELS[kind]
    owner_filter: dict[str, int | str] = {f"{owner_field}__campaign": snapshot.pk}
    if uid:
        owner_filter[f"{owner_field}__uid"] = uid
    if kind == LinkTargetKind.PAGE:
        owner_filter["is_comment_edit"] = False
    return model._default_manager.filter(**owner_filter)
