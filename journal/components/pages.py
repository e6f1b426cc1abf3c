"""Components for a single journal page."""

from dataclasses import dataclass
from datetime import datetime

from django.http import Http404
from django.utils.safestring import SafeString

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog, register_page
from journal.choices import PageVisibility
from journal.components.index import FolderLink, build_breadcrumbs, list_suggested_folders
from journal.maps.selectors import list_page_pins
from journal.rendering import PageBody, render_page_body
from journal.selectors.embeds import get_page_embeds
from journal.selectors.pages import (
    can_edit_journal,
    can_manage_page,
    get_displayed_page,
    get_journal_page,
    list_visibility_choices,
)
from journal.timeline.selectors import get_world_date


@dataclass(frozen=True)
class JournalDetailPage(Component):
    template = "journal/page.html#page"
    uid: str
    title: str
    # With the comments, if the viewer is a GM.
    source: str
    body_html: SafeString
    breadcrumbs: tuple[FolderLink, ...]
    tags: tuple[str, ...]
    aliases: tuple[str, ...]
    readers: PageVisibility
    editor_name: str
    edited_at: datetime
    can_edit: bool
    # Empty if the viewer can neither share nor delete the page.
    visibility_choices: tuple[PageVisibility, ...]
    world_date: str


@dataclass(frozen=True)
class DeletedPage(Component):
    template = "journal/page.html#deleted"
    uid: str
    title: str


@dataclass(frozen=True)
class PageMetadataDialog(Component):
    template = "journal/metadata.html#page"
    uid: str
    folder: str
    tags: str
    aliases: str
    folder_paths: tuple[str, ...]


@dataclass(frozen=True)
class NewReadersDialog(Component):
    template = "journal/new_readers.html"
    version_uid: str
    new_readers: PageVisibility


@register_page("journal-page")
def build_journal_detail_page(context: ViewContext) -> JournalDetailPage | DeletedPage:
    page_data = get_displayed_page(context, context.get_param("page"))
    if page_data.is_deleted:
        return DeletedPage("deleted-page", page_data.uid, page_data.title)
    can_manage = can_edit_journal(context) and can_manage_page(context.viewer, page_data)
    readers = PageVisibility.from_audience(page_data.audience)
    visibility_choices = dict.fromkeys(
        [*list_visibility_choices(context.viewer, page_data.author_seat_uid), readers]
    )
    body = PageBody(
        campaign=context.snapshot.uid,
        uid=page_data.uid,
        text=page_data.text,
        gm_text=page_data.gm_text,
        embeds=get_page_embeds(context.snapshot, context.viewer, page_data.uid),
        pins=list_page_pins(context, page_data.uid),
        readers=readers,
        can_edit=can_edit_journal(context),
    )
    return JournalDetailPage(
        id="journal-page",
        uid=page_data.uid,
        title=page_data.title,
        source=page_data.gm_text or page_data.text,
        body_html=render_page_body(body),
        breadcrumbs=build_breadcrumbs(page_data.folder),
        tags=page_data.tags,
        aliases=page_data.aliases,
        readers=readers,
        editor_name=page_data.editor_name,
        edited_at=page_data.edited_at,
        can_edit=body.can_edit,
        visibility_choices=tuple(visibility_choices) if can_manage else (),
        world_date=get_world_date(context, page_data.uid),
    )


@register_dialog("page-metadata")
def build_page_metadata_dialog(context: ViewContext) -> PageMetadataDialog:
    if not can_edit_journal(context):
        raise Http404
    page = get_journal_page(context, context.get_param("page"))
    return PageMetadataDialog(
        "page-metadata",
        page.uid,
        folder_paths=list_suggested_folders(context),
        **page.metadata_fields,
    )
