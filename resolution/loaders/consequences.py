"""Unfiltered reads of consequences, and their effective audience."""

from collections.abc import Mapping

from django.db.models import Q, QuerySet

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.query_cache import select_rows
from campaigns.visibility import GMS, TABLE, intersect_audiences
from campaigns.visibility.policy import compute_audience
from campaigns.visibility.quotes import parse_quotes
from resolution.choices import ConsequenceState
from resolution.data.consequences import ConsequenceData
from resolution.loaders.resolutions import build_resolution_data
from resolution.models import Consequence, SceneTruth
from sheets.document.secrecy import get_secret_levels
from sheets.document.sheet import Secrecy
from sheets.loaders import get_characters, get_unredacted_sheet
from sheets.selectors.characters import get_secrecy_audience


@cache_by_revision
def list_resolution_consequences(
    snapshot: Snapshot, resolution_pk: int
) -> tuple[ConsequenceData, ...]:
    rows = select_rows(
        lambda pk: query_consequences(resolution=pk).exclude(state=ConsequenceState.DECLINED),
        resolution_pk,
    )
    return build_consequence_data(snapshot, rows)


@cache_by_revision
def list_proposals(snapshot: Snapshot) -> tuple[ConsequenceData, ...]:
    rows = select_rows(
        lambda pk: query_consequences(campaign=pk, state=ConsequenceState.PROPOSED), snapshot.pk
    )
    return build_consequence_data(snapshot, rows)


@cache_by_revision
def get_derived_audiences(snapshot: Snapshot) -> Mapping[int, str]:
    """Cover every consequence except a written sheet change, whose stored audience applies."""
    rows = query_consequences(campaign=snapshot.pk).filter(
        Q(character="") | ~Q(state=ConsequenceState.WRITTEN)
    )
    return {row.pk: compute_consequence_audience(snapshot, row) for row in rows}


def query_consequences(**filters: object) -> QuerySet[Consequence]:
    return Consequence.objects.filter(**filters).select_related("resolution__scene").order_by("pk")


def get_minimum_secrecy(row: Consequence) -> Secrecy:
    """A proposal created as secret stays secret, even if its truth or chapter is revealed."""
    return Secrecy.TABLE if row.audience == TABLE else Secrecy.OWNER


def compute_truth_change_audience(row: Consequence) -> str:
    """Narrow the own audience of `row` to that of its scene or world truth, if it is stored."""
    truths = SceneTruth.with_removed.filter(campaign=row.campaign_id, uid=row.truth)
    return intersect_audiences(row.audience, *truths.values_list("audience", flat=True))


def compute_consequence_audience(snapshot: Snapshot, row: Consequence) -> str:
    """Apply the current audience of a scene or world truth, or of a proposal's sheet entry."""
    if row.state == ConsequenceState.DECLINED:
        return GMS
    if not row.character:
        return intersect_audiences(compute_audience(row), compute_truth_change_audience(row))
    if row.state != ConsequenceState.PROPOSED:
        return compute_audience(row)
    character = get_characters(snapshot)[row.character]
    resolution = build_resolution_data(row.resolution)
    secret_levels = get_secret_levels(get_unredacted_sheet(snapshot, character.pk))
    current_secrecy = secret_levels.get(row.truth, Secrecy.TABLE)
    secrecy = max(current_secrecy, get_minimum_secrecy(row))
    return intersect_audiences(
        resolution.audience, get_secrecy_audience(snapshot, character, secrecy)
    )


def build_consequence_data(
    snapshot: Snapshot, rows: list[Consequence]
) -> tuple[ConsequenceData, ...]:
    return tuple(
        ConsequenceData(
            uid=row.uid,
            resolution=build_resolution_data(row.resolution),
            audience=compute_consequence_audience(snapshot, row),
            place=row.place,
            character=row.character,
            name=row.name,
            change=row.change,
            chapter=row.chapter,
            truth=row.truth,
            was=row.was,
            wording=row.wording,
            trace=row.trace,
            state=row.state,
            quotes=parse_quotes(vars(row)),
        )
        for row in rows
    )
