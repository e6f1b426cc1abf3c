from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from campaigns.access import ViewContext
from campaigns.event_types import EventFlag, get_post_kinds, list_event_kinds
from campaigns.models import Event
from campaigns.visibility import TABLE
from search.sources.base import SearchItem, Source, SourceKind, build_url


class PostSource(Source[Event]):
    code = "log"
    tag = "k"
    kind = SourceKind.POSTS
    label = _("Posts")
    model = Event
    indexed_fields = ("text",)
    result_fields = ("uid", "text", "params", "created_at", "audience", "seat__name")
    is_high_volume = True
    has_links = True
    character_lookup = "character"
    session_lookup = "session__number"

    def get_indexed_queryset(self, campaign_id: int) -> QuerySet[Event]:
        queryset = super().get_indexed_queryset(campaign_id)
        return queryset.filter(kind__in=list_event_kinds(EventFlag.POST))

    def should_index(self, row: Event) -> bool:
        return row.kind in get_post_kinds()

    def build_items(self, context: ViewContext, row: Event) -> Iterator[SearchItem]:
        yield SearchItem(
            build_url(context, "chronicle_entry", row.uid),
            text=row.text,
            parent_name=row.params.get("speaker") or (row.seat.name if row.seat else ""),
            timestamp=row.created_at,
            is_secret=row.audience != TABLE,
        )
