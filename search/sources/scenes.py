"""Scenes, their handouts, and the present and past truths of scenes and the world."""

from collections.abc import Iterator
from dataclasses import replace

from django.db.models import QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaigns.access import ViewContext
from campaigns.models import Event
from campaigns.visibility import TABLE
from resolution.models import Handout, Scene, SceneTruth
from resolution.models.scenes import NOTE_FIELDS
from resolution.scenes.events import SCENE_TRUTH_ENDED
from search.sources.base import (
    Document,
    SearchItem,
    Source,
    SourceKind,
    build_url,
    is_row_secret,
    list_scene_fields,
)


class SceneSource(Source[Scene]):
    code = "scene"
    tag = "b"
    kind = SourceKind.SCENES
    label = _("Scenes")
    model = Scene
    indexed_fields = ("title", "description", *NOTE_FIELDS)
    result_fields = ("uid", "audience", *indexed_fields)
    has_links = True

    def build_items(self, context: ViewContext, row: Scene) -> Iterator[SearchItem]:
        url = build_url(context, "scene", row.uid)
        yield SearchItem(url, row.title, row.description, is_secret=is_row_secret(row))
        notes = "\n".join(getattr(row, name) for name in NOTE_FIELDS)
        if notes.strip():
            yield SearchItem(
                url, text=notes, parent_name=row.title, badge=_("private notes"), is_secret=True
            )


class HandoutSource(Source[Handout]):
    code = "handout"
    tag = "c"
    kind = SourceKind.SCENES
    label = _("Handouts")
    model = Handout
    indexed_fields = ("title", "text")
    result_fields = ("audience", *indexed_fields, *list_scene_fields("scene"))
    is_deletable = True
    has_links = True

    def build_items(self, context: ViewContext, row: Handout) -> Iterator[SearchItem]:
        url = build_url(context, "scene", row.scene.uid)
        is_secret = is_row_secret(row)
        yield SearchItem(url, row.title, row.text, row.scene.title, is_secret=is_secret)


class SceneTruthSource(Source[SceneTruth]):
    code = "scene_truth"
    tag = "e"
    kind = SourceKind.TRUTHS
    label = _("Truths of scenes and the world")
    model = SceneTruth
    indexed_fields = ("wording", "former_wordings")
    result_fields = ("audience", *indexed_fields, *list_scene_fields("scene"))

    def build_document(self, row: SceneTruth) -> Document:
        return Document(row.pk, [row.wording, *dict(row.former_wordings)])

    def build_items(self, context: ViewContext, row: SceneTruth) -> Iterator[SearchItem]:
        scene = row.scene
        item = SearchItem(
            build_url(context, "scene", scene.uid) if scene else build_url(context, "table"),
            row.wording,
            parent_name=scene.title if scene else gettext("The world"),
            is_secret=is_row_secret(row),
        )
        yield item
        for wording, audience in reversed(row.former_wordings):
            if context.viewer.can_view(audience) and wording != row.wording:
                is_secret = item.is_secret or audience != TABLE
                yield replace(item, title=wording, is_secret=is_secret, is_past=True)


class EndedTruthSource(Source[Event]):
    """A truth that a resolution ended remains only in the event log."""

    code = "ended_truth"
    tag = "g"
    kind = SourceKind.TRUTHS
    label = _("Truths that ended")
    model = Event
    indexed_fields = ("params",)
    result_fields = ("uid", "params", "created_at", "audience")
    session_lookup = "session__number"

    def get_indexed_queryset(self, campaign_id: int) -> QuerySet[Event]:
        return super().get_indexed_queryset(campaign_id).filter(kind=SCENE_TRUTH_ENDED.kind)

    def should_index(self, row: Event) -> bool:
        return row.kind == SCENE_TRUTH_ENDED.kind

    def build_document(self, row: Event) -> Document:
        return Document(row.pk, [row.params["wording"]])

    def build_items(self, context: ViewContext, row: Event) -> Iterator[SearchItem]:
        yield SearchItem(
            build_url(context, "chronicle_entry", row.uid),
            row.params["wording"],
            timestamp=row.created_at,
            is_secret=row.audience != TABLE,
        )
