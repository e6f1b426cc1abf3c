"""Statistics totals, updated on read by recounting only the resolutions that changed.

They are written outside command transactions, so no `@cache_by_revision` loader may read them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery

from archive.models import CampaignStatistics, ResolutionStatistics
from campaigns.cache import Snapshot
from campaigns.models import Event, PlaySession
from campaigns.transactions import get_write_lock
from campaigns.visibility.policy import compute_audience, iter_audiences
from campaigns.worker_pool import Lane, run_job
from resolution.choices import ResolutionState
from resolution.models import Bet, Resolution, Roll, Scene
from rulesets import engine
from rulesets.engine import steps

# Counter keys are space-separated, in one of three forms:
#   result <session number> <index in RESULT_CATEGORIES>
#   face <die size> <face>
#   bet <sheet> <truth>
# Each result category is (winning side, dominated).
RESULT_CATEGORIES = ((0, True), (0, False), (None, False), (1, False), (1, True))
RESOLUTION_BATCH_SIZE = 500
# More, as after an import, are counted in a worker process.
MAX_INLINE_RESOLUTION_COUNT = 100


def refresh_statistics(snapshot: Snapshot) -> CampaignStatistics:
    statistics, _created = CampaignStatistics.objects.get_or_create(campaign_id=snapshot.pk)
    if statistics.revision >= snapshot.revision:
        return statistics
    stale_ids = sorted(_get_stale_resolution_ids(snapshot, statistics))
    if len(stale_ids) > MAX_INLINE_RESOLUTION_COUNT:
        return run_job(Lane.SHORT, _recount_resolutions, statistics, stale_ids, snapshot.revision)
    return _recount_resolutions(statistics, stale_ids, snapshot.revision)


def _recount_resolutions(
    statistics: CampaignStatistics, stale_ids: list[int], revision: int
) -> CampaignStatistics:
    # Counting is slow, so it is done before taking the lock.
    batches = [
        stale_ids[start : start + RESOLUTION_BATCH_SIZE]
        for start in range(0, len(stale_ids), RESOLUTION_BATCH_SIZE)
    ]
    new_batches = [list(_compute_resolution_statistics(statistics, batch)) for batch in batches]
    with get_write_lock(), transaction.atomic():
        locked_statistics = CampaignStatistics.objects.select_for_update().get(pk=statistics.pk)
        if locked_statistics.revision == statistics.revision:
            for batch, new_rows in zip(batches, new_batches, strict=True):
                old_rows = ResolutionStatistics.objects.filter(resolution__in=batch)
                _replace_resolution_statistics(locked_statistics, old_rows, new_rows)
            locked_statistics.revision = revision
            changed_fields = ["revision", "counts"] if stale_ids else ["revision"]
            locked_statistics.save(update_fields=changed_fields)
    return locked_statistics


def _get_stale_resolution_ids(snapshot: Snapshot, statistics: CampaignStatistics) -> set[int]:
    """Every change to a resolution's counts creates an Event, except a new audience or session."""
    all_resolutions = Resolution.objects.filter(campaign=snapshot.pk)
    if statistics.revision < 0:
        return set(all_resolutions.values_list("pk", flat=True))
    new_events = Event.objects.filter(campaign=snapshot.pk, touched__gt=statistics.revision)
    changed_resolutions = all_resolutions.filter(uid__in=new_events.values("resolution"))
    stale_ids = set(changed_resolutions.values_list("pk", flat=True))
    tables = (Scene._meta.db_table, PlaySession._meta.db_table)
    if any(snapshot.table_revisions.get(table, 0) > statistics.revision for table in tables):
        stale_ids.update(_list_misclassified_resolution_ids(statistics))
    return stale_ids


def _list_misclassified_resolution_ids(statistics: CampaignStatistics) -> list[int]:
    """Return the counted resolutions whose audience has changed, or that now have a session."""
    tallies = statistics.tallies
    resolutions = Resolution.objects.filter(campaign=statistics.campaign_id)
    counted_audience = Subquery(tallies.filter(resolution=OuterRef("pk")).values("audience"))
    resolutions = resolutions.annotate(counted_audience=counted_audience)
    # Few pairs are distinct, so this rules out a change without reading each resolution.
    audience_pairs = iter_audiences(resolutions.distinct(), "counted_audience")
    reassigned_tallies = tallies.filter(session=0, resolution__session__isnull=False)
    resolution_ids = list(reassigned_tallies.values_list("resolution", flat=True))
    if any(old not in (None, new) for old, new in audience_pairs):
        audiences = dict(iter_audiences(resolutions, "pk"))
        rows = tallies.values_list("resolution", "audience")
        resolution_ids += [pk for pk, audience in rows if audience != audiences.get(pk)]
    return resolution_ids


def _replace_resolution_statistics(
    statistics: CampaignStatistics,
    old_rows: QuerySet[ResolutionStatistics],
    new_rows: list[ResolutionStatistics],
) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for audience, stored_counts in statistics.counts.items():
        counts[audience].update(stored_counts)
    for row in old_rows:
        counts[row.audience].subtract(row.counts)
    for row in new_rows:
        counts[row.audience].update(row.counts)
    statistics.counts = {
        audience: dict(+audience_counts) for audience, audience_counts in counts.items()
    }
    old_rows.delete()
    ResolutionStatistics.objects.bulk_create(new_rows)


def _compute_resolution_statistics(
    statistics: CampaignStatistics, resolution_ids: list[int]
) -> Iterator[ResolutionStatistics]:
    rolls_by_resolution: Mapping[int, list[engine.RollView]] = defaultdict(list)
    rolls = Roll.objects.filter(resolution__in=resolution_ids).order_by("pk")
    for pk, state in rolls.values_list("resolution", "state"):
        rolls_by_resolution[pk].append(engine.build_roll_view(engine.deserialize_roll(state)))
    bet_keys: Mapping[int, list[str]] = defaultdict(list)
    retained_bets = Bet.objects.filter(resolution__in=resolution_ids, set_aside=False)
    sheet_bets = retained_bets.exclude(sheet="")
    for pk, sheet, truth in sheet_bets.values_list("resolution", "sheet", "truth"):
        bet_keys[pk].append(f"bet {sheet} {truth}")
    resolutions = Resolution.objects.filter(pk__in=rolls_by_resolution)
    for resolution in resolutions.select_related("scene", "session"):
        session_number = resolution.session.number if resolution.session else 0
        roll_views = rolls_by_resolution[resolution.pk]
        counts = Counter(key for roll in roll_views for key in _build_face_keys(roll))
        if resolution.state == ResolutionState.SETTLED:
            counts.update(bet_keys[resolution.pk])
            counts.update(_build_result_keys(session_number, roll_views))
        yield ResolutionStatistics(
            ledger=statistics,
            resolution=resolution,
            audience=compute_audience(resolution),
            session=session_number,
            counts=dict(counts),
        )


def _build_face_keys(roll: engine.RollView) -> Iterator[str]:
    """Voided rolls count too, because the server threw their dice. Typed dice do not."""
    sizes = {
        contribution.key: contribution.size
        for contribution in roll.contributions
        if not contribution.typed
    }
    for step in roll.steps:
        if isinstance(step, steps.Thrown | steps.Rerolled | steps.Added) and step.key in sizes:
            faces = step.faces if isinstance(step, steps.Thrown) else (step.face,)
            yield from (f"face {sizes[step.key]} {face}" for face in faces)


def _build_result_keys(session_number: int, roll_views: list[engine.RollView]) -> list[str]:
    verdicts = [roll.verdict for roll in roll_views if roll.verdict and not roll.voided]
    if not verdicts:
        return []
    category_index = RESULT_CATEGORIES.index((verdicts[-1].winner, verdicts[-1].dominated))
    return [f"result {session_number} {category_index}"]
