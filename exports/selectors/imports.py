"""A campaign's earlier imports, which only GMs can view."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet
from django.shortcuts import get_object_or_404

from campaigns.access import ViewContext
from campaigns.models import PlaySession
from campaigns.visibility import TABLE
from exports.choices import ItemKind, RunState, TargetKind
from exports.import_report import Report, load_report
from exports.models import ImportedItem, ImportRun
from journal.models import Page
from sheets.models import Character

MAX_LISTED_RUN_COUNT = 50
SHAREABLE_MODELS: dict[ItemKind, type[Any]] = {
    ItemKind.PAGE: Page,
    ItemKind.SHEET: Character,
    ItemKind.SESSION: PlaySession,
}


@dataclass(frozen=True)
class RunSummary:
    uid: str
    name: str
    state: str
    created_at: datetime


@dataclass(frozen=True)
class SharingState:
    kind: ItemKind
    total_count: int
    shared_count: int


class ImportedFile(NamedTuple):
    path: str
    digest: str


@dataclass(frozen=True)
class ImportHistory:
    """What the next import of a plan proposes."""

    # The `TargetKind` of each source.
    choices: dict[str, str] = field(default_factory=dict)
    folder: str = ""

    @property
    def imported_sources(self) -> set[str]:
        return {source for source, kind in self.choices.items() if kind != TargetKind.SKIP}


def list_runs(context: ViewContext) -> list[RunSummary]:
    runs = context.query_visible(ImportRun).order_by("-pk")[:MAX_LISTED_RUN_COUNT]
    return [RunSummary(*row) for row in runs.values_list("uid", "name", "state", "created_at")]


def get_run(context: ViewContext, uid: str) -> tuple[RunSummary, Report]:
    run = get_object_or_404(context.query_visible(ImportRun).defer("choices", "files"), uid=uid)
    return RunSummary(run.uid, run.name, run.state, run.created_at), load_report(run.report)


def query_created_targets(context: ViewContext, run_uid: str, kind: ItemKind) -> QuerySet[Any]:
    items = context.query_visible(ImportedItem).filter(run__uid=run_uid, kind=kind, is_new=True)
    targets = context.query_visible(SHAREABLE_MODELS[kind]).filter(uid__in=items.values("target"))
    return targets.filter(deleted_at=None) if kind == ItemKind.PAGE else targets


def list_sharing_states(context: ViewContext, run_uid: str) -> list[SharingState]:
    states = []
    for kind in SHAREABLE_MODELS:
        counts = query_created_targets(context, run_uid, kind).aggregate(
            total_count=Count("pk"), shared_count=Count("pk", filter=Q(audience=TABLE))
        )
        if counts["total_count"]:
            states.append(SharingState(kind, **counts))
    return states


def get_imported_files(context: ViewContext) -> dict[str, ImportedFile]:
    """Return each source's file, as of its latest import."""
    runs = context.query_visible(ImportRun).filter(state=RunState.DONE).order_by("pk")
    return {
        source: ImportedFile(*file)
        for files in runs.values_list("files", flat=True)
        for source, file in files.items()
    }


def get_import_history(
    context: ViewContext, sources: set[str], default_folder: str
) -> ImportHistory:
    """Propose the folder of the latest run that had any of `sources`, or else `default_folder`."""
    runs = context.query_visible(ImportRun).filter(state=RunState.DONE).order_by("pk")
    all_choices: dict[str, str] = {}
    folder = default_folder
    for run_folder, choices in runs.values_list("folder", "choices"):
        if not sources.isdisjoint(choices):
            all_choices |= choices
            folder = run_folder
    return ImportHistory(all_choices, folder)
