"""The journal pages and scenes of the book and the vault, loaded in batches."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from django.db.models import Prefetch
from django.utils.translation import gettext as _

from campaigns.access import ViewContext
from campaigns.visibility import TABLE
from campaigns.visibility.policy import redact_gm_fields
from journal.selectors.pages import query_journal_pages
from resolution.models import PlayedTruth, Scene, SceneTruth
from resolution.selectors.scene_truths import WORLD_SCOPE

PAGE_BATCH_SIZE = 20
SCENE_BATCH_SIZE = 200

# By the primary keys of the session and the truth.
type PlayedTruths = dict[tuple[int, int], PlayedTruth]


@dataclass(frozen=True)
class PageDocument:
    uid: str
    title: str
    text: str
    is_secret: bool
    # Empty unless the page has comments and the viewer is a GM.
    gm_text: str
    tags: tuple[str, ...]
    aliases: tuple[str, ...]


@dataclass(frozen=True)
class SceneDocument:
    uid: str
    title: str
    description: str
    image_uid: str
    truth_wordings: tuple[str, ...]
    # (label, Markdown text) pairs. Empty unless the viewer is a GM.
    gm_notes: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class TruthDocument:
    pk: int
    wording: str
    is_frame_factor: bool
    is_secret: bool


def get_truths_by_scene(context: ViewContext) -> dict[str, list[TruthDocument]]:
    """Return the visible truths by scene uid. The world's are under `WORLD_SCOPE`."""
    truths = context.query_visible(SceneTruth).order_by("pk")
    rows = truths.values_list("pk", "scene__uid", "wording", "frame_factor", "audience")
    truths_by_scene = defaultdict(list)
    for pk, scene_uid, wording, is_frame_factor, audience in rows:
        truth = TruthDocument(pk, wording, is_frame_factor, is_secret=audience != TABLE)
        truths_by_scene[scene_uid or WORLD_SCOPE].append(truth)
    return dict(truths_by_scene)


def get_played_truths(context: ViewContext) -> PlayedTruths:
    # Newest first, so that the oldest version of each truth in a session remains.
    rows = context.query_visible(PlayedTruth).order_by("-pk")
    return {(row.session_id, row.subject_id): row for row in rows}


def apply_played_versions(
    played_truths: PlayedTruths, truths: list[TruthDocument], session_pk: int | None
) -> list[TruthDocument]:
    """Return `truths` with the wordings that they had in the session `session_pk`."""
    return [
        replace(truth, wording=version.wording, is_frame_factor=version.frame_factor)
        if session_pk and (version := played_truths.get((session_pk, truth.pk)))
        else truth
        for truth in truths
    ]


def list_page_titles(context: ViewContext) -> list[tuple[str, str]]:
    """Return (uid, title) pairs."""
    return list(query_journal_pages(context).order_by("pk").values_list("uid", "title"))


def iter_page_documents(context: ViewContext) -> Iterator[PageDocument]:
    for page in query_journal_pages(context).order_by("pk").iterator(PAGE_BATCH_SIZE):
        redact_gm_fields(context.viewer, page)
        yield PageDocument(
            page.uid,
            page.title,
            page.text,
            is_secret=page.audience != TABLE,
            gm_text=page.gm_text,
            tags=tuple(page.tags),
            aliases=tuple(page.aliases),
        )


def list_scene_titles(context: ViewContext) -> list[tuple[str, str]]:
    """Return (uid, title) pairs."""
    return list(context.query_visible(Scene).order_by("pk").values_list("uid", "title"))


def iter_scene_documents(context: ViewContext) -> Iterator[SceneDocument]:
    visible_truths = Prefetch("truths", context.query_visible(SceneTruth).order_by("pk"))
    scenes = context.query_visible(Scene).select_related("image").prefetch_related(visible_truths)
    for scene in scenes.order_by("pk").iterator(SCENE_BATCH_SIZE):
        redact_gm_fields(context.viewer, scene)
        notes_by_label = {
            _("Notes"): scene.notes,
            _("Forces"): scene.forces,
            _("Pressures"): scene.pressures,
            _("If nobody acts"): scene.if_nobody_acts,
            _("Promises"): scene.promises,
        }
        yield SceneDocument(
            uid=scene.uid,
            title=scene.title,
            description=scene.description,
            image_uid=scene.image.uid if scene.image else "",
            truth_wordings=tuple(truth.wording for truth in scene.truths.all()),
            gm_notes=tuple((label, text) for label, text in notes_by_label.items() if text),
        )
