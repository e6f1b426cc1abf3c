"""The dialog that shows a page, a character or a scene without leaving the current page."""

from dataclasses import dataclass

from campaigns.access import ViewContext, require_found
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog
from campaigns.markdown import Embed, build_heading_fragment, compute_slug
from journal.choices import LinkTargetKind
from journal.selectors.embeds import get_page_embeds
from journal.selectors.link_targets import (
    MAX_NAME_LENGTH,
    find_link_target,
    resolve_link_name,
    suggest_link_targets,
)
from journal.selectors.pages import can_edit_journal, get_journal_page
from journal.selectors.target_index import LinkTarget
from resolution.data.scenes import ImageData, SceneTruthData
from resolution.selectors.scene_contents import get_scene_details
from resolution.selectors.scene_truths import list_visible_scene_truths
from resolution.selectors.scenes import get_scene
from sheets.document.sheet import Chapter
from sheets.selectors.characters import get_sheet

# Differs from the prefix of a full page, which can be open behind the dialog.
PREVIEW_HEADING_ID_PREFIX = "preview-heading-"
MAX_SIMILAR_NAME_COUNT = 5


@dataclass(frozen=True)
class PreviewContent:
    # Markdown.
    text: str = ""
    gm_text: str = ""
    embeds: tuple[Embed, ...] = ()
    image: ImageData | None = None
    truths: tuple[SceneTruthData, ...] = ()
    portrait: str = ""
    voice: str = ""
    chapters: tuple[Chapter, ...] = ()


@dataclass(frozen=True)
class LinkPreview(Component):
    template = "search/preview.html#preview"
    target: LinkTarget
    heading: str
    content: PreviewContent
    heading_id_prefix: str = PREVIEW_HEADING_ID_PREFIX

    @property
    def page_url(self) -> str:
        return self.target.url + (build_heading_fragment(self.heading) if self.heading else "")

    @property
    def heading_id(self) -> str:
        return self.heading_id_prefix + compute_slug(self.heading) if self.heading else ""


@dataclass(frozen=True)
class UnresolvedLinkPreview(Component):
    """`targets` share `name` if `is_ambiguous`. Otherwise their names are similar to it."""

    template = "search/preview.html#unresolved"
    name: str
    heading: str
    is_ambiguous: bool
    targets: tuple[LinkTarget, ...]
    can_edit: bool


@register_dialog("preview")
def build_link_preview(context: ViewContext) -> LinkPreview | UnresolvedLinkPreview:
    """The parameters are a link's name, `to`, or a target's `uid` and optionally a `heading`."""
    if uid := context.get_param("uid"):
        targets = [require_found(find_link_target(context, uid))]
        heading = context.get_param("heading")[:MAX_NAME_LENGTH]
    else:
        name = require_found(context.get_param("to")[:MAX_NAME_LENGTH] or None)
        targets, heading = resolve_link_name(context, name)
    if len(targets) == 1:
        return LinkPreview("link-preview", targets[0], heading, _get_content(context, targets[0]))
    return UnresolvedLinkPreview(
        "link-preview",
        name,
        heading,
        is_ambiguous=bool(targets),
        targets=tuple(targets or suggest_link_targets(context, name, MAX_SIMILAR_NAME_COUNT)),
        can_edit=can_edit_journal(context),
    )


def _get_content(context: ViewContext, target: LinkTarget) -> PreviewContent:
    if target.kind == LinkTargetKind.PAGE:
        page = get_journal_page(context, target.uid)
        embeds = get_page_embeds(context.snapshot, context.viewer, page.uid)
        return PreviewContent(text=page.text, gm_text=page.gm_text, embeds=embeds)
    if target.kind == LinkTargetKind.CHARACTER:
        sheet = get_sheet(context, target.uid)
        chapters = tuple(chapter for chapter in sheet.chapters if chapter.entries)
        return PreviewContent(portrait=sheet.portrait, voice=sheet.voice, chapters=chapters)
    details = get_scene_details(context, get_scene(context, target.uid))
    truths = list_visible_scene_truths(context, target.uid)
    return PreviewContent(text=details.description, image=details.image, truths=truths)
