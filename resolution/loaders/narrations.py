"""Unfiltered reads of narrations.

The order of a resolution's events determines the roll of each: a throw pushes a roll on a stack, a
void pops it, and a narration belongs to the roll on top.
"""

from django.db.models import Exists, F, Func, IntegerField, OuterRef, Q, Subquery

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.models import Event
from campaigns.query_cache import ValuesQuerySet, select_rows
from resolution.data.rolls import Narration

NARRATION_KIND = "post.narration"
THROW_KINDS = ("roll.thrown", "roll.quick")
VOID_KIND = "roll.voided"


@cache_by_revision
def list_narrations(snapshot: Snapshot, resolution_uid: str) -> tuple[Narration, ...]:
    """Return the narrations of every roll, oldest first, without the retracted ones."""
    narrations = []
    roll_count = 0
    roll_indexes: list[int] = []
    rows = select_rows(_build_event_query, snapshot.pk, resolution_uid)
    for kind, uid, author, text, audience in rows:
        if kind in THROW_KINDS:
            roll_indexes.append(roll_count)
            roll_count += 1
        elif kind == VOID_KIND:
            roll_indexes = roll_indexes[:-1]
        elif text:
            narrations.append(Narration(uid, max(roll_indexes, default=0), author, text, audience))
    return tuple(narrations)


def _build_event_query(campaign_pk: int, resolution_uid: str) -> ValuesQuerySet:
    events = Event.objects.filter(
        campaign=campaign_pk,
        resolution=resolution_uid,
        kind__in=(NARRATION_KIND, *THROW_KINDS, VOID_KIND),
    )
    return events.order_by("pk").values_list("kind", "uid", "seat__name", "text", "audience")


def build_voided_narration_filter(campaign_pk: int) -> Q:
    """Match a narration after which the voids outnumber the throws at some point."""
    events = Event.objects.filter(campaign=campaign_pk, resolution=OuterRef("resolution"))
    events_until_void = events.filter(pk__gt=OuterRef(OuterRef("pk")), pk__lte=OuterRef("pk"))

    def count_events(*kinds: str) -> Subquery:
        # `Count` would add a GROUP BY clause.
        event_count = Func("pk", function="COUNT", output_field=IntegerField())
        matching_events = events_until_void.filter(kind__in=kinds).order_by()
        return Subquery(matching_events.values(event_count=event_count))

    later_voids = events.filter(kind=VOID_KIND, pk__gt=OuterRef("pk")).alias(
        void_count=count_events(VOID_KIND), throw_count=count_events(*THROW_KINDS)
    )
    is_voided = Exists(later_voids.filter(void_count__gt=F("throw_count")))
    return Q(kind=NARRATION_KIND) & ~Q(resolution="") & Q(is_voided)
