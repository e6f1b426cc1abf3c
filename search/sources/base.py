"""The interface of a searchable model, and helpers that its implementations share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar, NamedTuple

from django.db.models import QuerySet, TextChoices
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from campaigns.access import ViewContext
from campaigns.models import CampaignScopedModel
from campaigns.visibility import TABLE
from campaigns.visibility.policy import compute_audience


class SourceKind(TextChoices):
    PAGES = "pages", _("Pages")
    SCENES = "scenes", _("Scenes")
    TRUTHS = "truths", _("Truths")
    RESOLUTIONS = "resolutions", _("Resolutions")
    BETS = "bets", _("Bets")
    POSTS = "posts", _("Posts")
    RECAPS = "recaps", _("Recaps")


@dataclass(frozen=True)
class SearchItem:
    """Content that a viewer may read. Queries match its `title` and its Markdown `text`."""

    url: str
    title: str = ""
    text: str = ""
    # The name of its author or its container.
    parent_name: str = ""
    badge: StrOrPromise = ""
    timestamp: datetime | None = None
    is_secret: bool = False
    # A wording that is no longer true.
    is_past: bool = False
    # A truth on a sheet is a title, in which `[[Name]]` is a link.
    title_has_links: bool = False


class Document(NamedTuple):
    object_id: int
    # Everything that any viewer could find in the object, secrets included.
    texts: Sequence[str]


class Source[M: CampaignScopedModel](ABC):
    """The index only selects candidates. Results are built from the rows themselves."""

    # Identifies it in URLs.
    code: ClassVar[str]
    # Identifies it in the index: a unique letter from a to z.
    tag: ClassVar[str]
    kind: ClassVar[SourceKind]
    label: ClassVar[StrOrPromise]
    model: type[M]
    # The fields of the indexed model that `build_document` reads.
    indexed_fields: ClassVar[tuple[str, ...]]
    # The fields of `model` that `build_items` reads. "relation__field" joins that relation.
    result_fields: ClassVar[tuple[str, ...]]
    # With several slots, an object's texts are indexed separately.
    slot_count: ClassVar[int] = 1
    # Whether a campaign may have tens of thousands of its rows, all short.
    is_high_volume: ClassVar[bool] = False
    # Whether tokenizing one row can take long enough to need a worker process.
    has_long_texts: ClassVar[bool] = False
    # Whether commands delete its rows. A `post_delete` receiver slows down a campaign's purge.
    is_deletable: ClassVar[bool] = False
    # Whether `[[Name]]` is a link in its text.
    has_links: ClassVar[bool] = False
    # The ORM lookups of the filters. A filter excludes the sources that have no lookup for it.
    character_lookup: ClassVar[str] = ""
    session_lookup: ClassVar[str] = ""

    def get_indexed_model(self) -> type[CampaignScopedModel]:
        """Return the model that stores the text."""
        return self.model

    def get_indexed_queryset(self, campaign_id: int) -> QuerySet[Any]:
        # The base manager includes soft-deleted rows, which may be restored.
        queryset = self.get_indexed_model()._base_manager.filter(campaign=campaign_id)
        return queryset.only(*self.indexed_fields)

    def should_index(self, row: Any) -> bool:
        """Return whether saving `row`, of the indexed model, affects this source."""
        return True

    def list_previous_texts(self, row: Any) -> Sequence[str] | None:
        """Return the texts that the new `row` replaces in the index, if they are known."""
        return None

    def build_document(self, row: Any) -> Document:
        """`row` may be a named tuple of `pk`, `indexed_fields` and the queryset's annotations."""
        return Document(row.pk, ["\n".join(getattr(row, name) for name in self.indexed_fields)])

    def refine_queryset(self, context: ViewContext, rows: QuerySet[M]) -> QuerySet[M]:
        """Narrow or annotate `rows`, which the label of `model` has filtered.

        The SQL is cached per viewer, so conditions that change belong in `build_items`.
        """
        return rows

    @abstractmethod
    def build_items(self, context: ViewContext, row: M) -> Iterable[SearchItem]:
        """`row` is visible, with its GM-only fields reset and its quotes masked for the viewer."""


def build_url(context: ViewContext, url_name: str, *args: str, **query: str) -> str:
    return reverse(url_name, args=[context.snapshot.uid, *args], query=query)


def list_scene_fields(relation: str) -> list[str]:
    """Return the scene fields that items need. Each selected column slows down compilation."""
    return [f"{relation}__{name}" for name in ("uid", "title", "audience")]


def is_row_secret(row: CampaignScopedModel) -> bool:
    return compute_audience(row) != TABLE
