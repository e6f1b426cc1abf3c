"""Unfiltered reads of settled resolutions. They read no table that a Bet writes."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import F

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.visibility import NOBODY
from resolution.choices import ConsequenceState, ResolutionState
from resolution.data.consequences import ConsequenceData
from resolution.data.resolutions import ResolutionData
from resolution.loaders.consequences import build_consequence_data, query_consequences
from resolution.loaders.resolutions import build_resolution_data, query_resolutions
from resolution.loaders.rolls import build_roll_data
from resolution.models import Roll
from rulesets import engine


@dataclass(frozen=True)
class ResultData:
    resolution: ResolutionData
    # The audience of the resolution that it follows on from; `NOBODY` if there is none.
    previous_audience: str
    # The roll that has the verdict. Its contribution names are not masked.
    roll_view: engine.RollView
    bet_count: int
    consequences: tuple[ConsequenceData, ...]


def list_results(snapshot: Snapshot, uids: frozenset[str]) -> list[ResultData]:
    """Return the settled resolutions among `uids`.

    They are loaded together but cached separately, so a subset of `uids` costs no query.
    """

    def find_result(uid: str) -> ResultData | None:
        return _load_results(snapshot, uids).get(uid)

    results = (snapshot.get_or_load((list_results, uid), find_result, uid) for uid in uids)
    return [result for result in results if result]


@cache_by_revision
def _load_results(snapshot: Snapshot, uids: frozenset[str]) -> Mapping[str, ResultData]:
    resolutions = _load_settled_resolutions(snapshot, uids)
    if not resolutions:
        return {}
    rolls = Roll.objects.filter(resolution__in=resolutions, round=F("resolution__round"))
    # Voided rolls precede the one that has the verdict.
    roll_rows_by_pk = {row.resolution_id: row for row in rolls.order_by("pk")}
    consequences = _load_consequences(snapshot, frozenset(resolutions))
    previous_uids = frozenset(each.previous_uid for each in resolutions.values()) - {""}
    audiences_by_uid = _load_audiences(snapshot, previous_uids)
    results = {}
    for pk, row in roll_rows_by_pk.items():
        roll = build_roll_data(row)
        results[resolutions[pk].uid] = ResultData(
            resolutions[pk],
            audiences_by_uid.get(resolutions[pk].previous_uid, NOBODY),
            roll.public_view,
            bet_count=sum(not bet.set_aside for bet in roll.list_bets()),
            consequences=tuple(each for each in consequences if each.resolution.pk == pk),
        )
    return results


@cache_by_revision
def _load_settled_resolutions(
    snapshot: Snapshot, uids: frozenset[str]
) -> Mapping[int, ResolutionData]:
    rows = query_resolutions(snapshot.pk).filter(uid__in=uids, state=ResolutionState.SETTLED)
    return {row.pk: build_resolution_data(row) for row in rows}


@cache_by_revision
def _load_audiences(snapshot: Snapshot, uids: frozenset[str]) -> Mapping[str, str]:
    rows = query_resolutions(snapshot.pk).filter(uid__in=uids)
    return {row.uid: build_resolution_data(row).audience for row in rows}


@cache_by_revision
def _load_consequences(
    snapshot: Snapshot, resolution_pks: frozenset[int]
) -> tuple[ConsequenceData, ...]:
    rows = query_consequences(resolution__in=resolution_pks)
    return build_consequence_data(snapshot, list(rows.exclude(state=ConsequenceState.DECLINED)))
