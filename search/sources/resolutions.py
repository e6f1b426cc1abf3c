"""Resolutions, with their intentions and Bets."""

from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from campaigns.access import ViewContext
from resolution.choices import ResolutionState
from resolution.models import Bet, Contribution, Resolution
from search.sources.base import (
    SearchItem,
    Source,
    SourceKind,
    build_url,
    is_row_secret,
    list_scene_fields,
)

_FRAME_FIELDS = ("intentions", "stakes", "left_outcome", "right_outcome", "frame_factors")
_RESOLUTION_FIELDS = (
    *("resolution__uid", "resolution__state", "resolution__focus", "resolution__audience"),
    *list_scene_fields("resolution__scene"),
)


class ResolutionSource(Source[Resolution]):
    code = "balance"
    tag = "h"
    kind = SourceKind.RESOLUTIONS
    label = _("Resolutions")
    model = Resolution
    indexed_fields = ("focus", *_FRAME_FIELDS)
    result_fields = ("uid", "state", "audience", *indexed_fields, *list_scene_fields("scene"))
    character_lookup = "contributions__character"
    session_lookup = "session__number"

    def refine_queryset(
        self, context: ViewContext, rows: QuerySet[Resolution]
    ) -> QuerySet[Resolution]:
        return rows.exclude(state=ResolutionState.DISCARDED)

    def build_items(self, context: ViewContext, row: Resolution) -> Iterator[SearchItem]:
        yield SearchItem(
            _build_resolution_url(context, row),
            title=row.focus,
            text="\n".join(getattr(row, name) for name in _FRAME_FIELDS),
            parent_name=row.scene.title if row.scene else "",
            is_secret=is_row_secret(row),
        )


class _ResolutionChildSource[M: (Bet, Contribution)](Source[M]):
    """A row with one indexed field, which is visible whenever its resolution is."""

    is_deletable = True
    character_lookup = "character"
    session_lookup = "resolution__session__number"

    def refine_queryset(self, context: ViewContext, rows: QuerySet[M]) -> QuerySet[M]:
        return rows.exclude(resolution__state=ResolutionState.DISCARDED)

    def build_items(self, context: ViewContext, row: M) -> Iterator[SearchItem]:
        yield SearchItem(
            _build_resolution_url(context, row.resolution),
            title=getattr(row, self.indexed_fields[0]),
            parent_name=row.resolution.focus,
            is_secret=is_row_secret(row.resolution),
        )


class IntentionSource(_ResolutionChildSource[Contribution]):
    code = "intention"
    tag = "i"
    kind = SourceKind.RESOLUTIONS
    label = _("Intentions")
    model = Contribution
    indexed_fields = ("intention",)
    result_fields = ("intention", *_RESOLUTION_FIELDS)


class BetSource(_ResolutionChildSource[Bet]):
    code = "bet"
    tag = "j"
    kind = SourceKind.BETS
    label = _("Bets")
    model = Bet
    indexed_fields = ("wording",)
    result_fields = ("wording", *_RESOLUTION_FIELDS)
    is_high_volume = True


def _build_resolution_url(context: ViewContext, resolution: Resolution) -> str:
    if resolution.state in (ResolutionState.PREPARED, ResolutionState.OPEN):
        scene_uid = resolution.scene.uid if resolution.scene else ""
        return build_url(context, "table", scene=scene_uid, resolution=resolution.uid)
    return build_url(context, "chronicle_resolution", resolution.uid)
