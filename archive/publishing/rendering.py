"""Rendering of the public pages, shared by the GM's preview and the public link."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.http import urlencode
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from archive.choices import PublishedItemKind
from archive.chronicle.link_resolvers import StandaloneLinkResolver
from archive.chronicle.selectors.chapters import SessionFilter
from archive.chronicle.selectors.filters import EntryFilter
from archive.chronicle.selectors.images import ImageFile
from archive.chronicle.selectors.permalinks import locate_entry
from archive.chronicle.selectors.sheet_summaries import build_current_sheet_summary
from archive.chronicle.selectors.table_of_contents import (
    build_contents_page,
    parse_non_negative_int,
)
from archive.chronicle.session_page import build_session_page
from archive.publishing.selectors.items import get_published_uids, list_published_names
from archive.publishing.selectors.review import PublicationReview, build_publication_review
from campaigns import markdown
from campaigns.access import ViewContext
from campaigns.cache import Snapshot
from campaigns.selectors import get_campaign
from campaigns.text_jobs import run_text_job
from campaigns.visibility import PUBLIC, Viewer
from journal.choices import LinkTargetKind
from journal.selectors.pages import get_journal_page
from realtime.compiler import render_template

NAME_PAGE_SIZE = 100
_ITEM_KIND_BY_TARGET_KIND = {
    LinkTargetKind.CHARACTER: PublishedItemKind.SHEET,
    LinkTargetKind.PAGE: PublishedItemKind.PAGE,
}


@dataclass(frozen=True)
class PublicPageLocation:
    """Identifies a public page. An empty `kind` means the table of contents, at `root_url`."""

    root_url: str
    kind: str = ""
    subject: str = ""
    start: str = ""


def _render_with_urls(
    text: str,
    heading_id_prefix: str,
    embeds: tuple[markdown.Embed, ...],
    link_urls: tuple[tuple[str, str], ...],
    image_urls: tuple[tuple[str, str], ...],
) -> tuple[SafeString, list[str], list[str]]:
    """Return the HTML, and the link names and image uids that were given or looked up."""
    urls_by_name = defaultdict[str, str | None](lambda: None, link_urls)
    urls_by_uid = defaultdict[str, str | None](lambda: None, image_urls)
    html = markdown.render_with_resolvers(
        text,
        link=urls_by_name.__getitem__,
        image=urls_by_uid.__getitem__,
        heading_id_prefix=heading_id_prefix,
        embeds=embeds,
    )
    return html, list(urls_by_name), list(urls_by_uid)


class PublicLinkResolver(StandaloneLinkResolver):
    def __init__(self, snapshot: Snapshot, location: PublicPageLocation) -> None:
        super().__init__(ViewContext(snapshot, PUBLIC, {"from": location.start}))
        self.location = location

    def render_page_markdown(
        self, text: str, heading_id_prefix: str, embeds: tuple[markdown.Embed, ...]
    ) -> SafeString:
        """A text job cannot call this resolver, so its first pass lists the URLs that it needs."""
        source = (text, heading_id_prefix, embeds)
        _html, names, image_uids = run_text_job(_render_with_urls, *source, (), ())
        link_urls = tuple((name, url) for name in names if (url := self.resolve_link(name)))
        image_urls = tuple((uid, url) for uid in image_uids if (url := self.resolve_image(uid)))
        return run_text_job(_render_with_urls, *source, link_urls, image_urls)[0]

    def is_published(self, uid: str, kind: str = PublishedItemKind.SHEET) -> bool:
        return uid in get_published_uids(self.context.snapshot, kind)

    def get_target_url(self, kind: LinkTargetKind, uid: str) -> str | None:
        if kind == LinkTargetKind.SCENE:
            return self._get_scene_url(uid)
        item_kind = _ITEM_KIND_BY_TARGET_KIND.get(kind)
        if item_kind and self.is_published(uid, item_kind):
            return f"{self.location.root_url}{item_kind}/{uid}/"
        return None

    def _get_scene_url(self, scene_uid: str) -> str | None:
        """Return the URL of the scene's first opening, if its session is published."""
        if not (entry_uid := self.opening_entry_uids.get(scene_uid)):
            return None
        location = locate_entry(self.context, entry_uid)
        if not self.is_published(location.chapter_uid, PublishedItemKind.SESSION):
            return None
        query = f"?{urlencode({'from': location.page_start})}" if location.page_start else ""
        return f"{self.get_chapter_url(location.chapter_uid)}{query}#e-{entry_uid}"

    def get_chapter_url(self, uid: str) -> str:
        return f"{self.location.root_url}{PublishedItemKind.SESSION}/{uid}/"

    def get_image_url(self, uid: str) -> str:
        """Return a URL relative to the page with the image, so both are unpublished together."""
        return "?" + urlencode({"image": uid, "from": self.location.start})


@dataclass(frozen=True)
class RenderedPage:
    html: str
    # The images that the page shows, by uid.
    images: Mapping[str, ImageFile]


def get_rendered_public_page(
    snapshot: Snapshot, location: PublicPageLocation, reviewer: Viewer | None = None
) -> RenderedPage:
    """Return the page from the cache, because anonymous requests must be cheap.

    `reviewer` is the GM who previews it. The table of contents is not cached: its `from` values
    are unbounded.
    """
    if not location.kind:
        return _render_public_page(snapshot, location, reviewer)
    key = (_render_public_page, location, reviewer, get_language())
    return snapshot.get_or_load(key, _render_public_page, snapshot, location, reviewer)


def _render_public_page(
    snapshot: Snapshot, location: PublicPageLocation, reviewer: Viewer | None
) -> RenderedPage:
    """Render without the request, so that no data of a signed-in user can reach the page."""
    resolver = PublicLinkResolver(snapshot, location)
    context = resolver.context
    template_context = {
        "resolver": resolver,
        "root_url": location.root_url,
        "preview_campaign_uid": snapshot.uid if reviewer else "",
        "campaign_name": get_campaign(snapshot).name,
    }
    if location.kind == PublishedItemKind.SESSION:
        session_filter = _build_published_filter(snapshot)
        session_page = build_session_page(
            context, location.subject, EntryFilter(), session_filter, resolver.is_published
        )
        template_context |= vars(session_page)
    elif location.kind == PublishedItemKind.SHEET:
        template_context["sheet_summary"] = build_current_sheet_summary(context, location.subject)
    elif location.kind == PublishedItemKind.PAGE:
        template_context["page"] = get_journal_page(context, location.subject)
    else:
        template_context |= _build_contents_context(context)
    if reviewer:
        gm_context = ViewContext(snapshot, reviewer)
        template_context["review"] = _build_review(gm_context, location, template_context)
    if reviewer and not location.kind:
        template_context["unreviewed_count"] = _count_unlisted_items(snapshot, template_context)
    html = render_template("archive/publishing/public.html", template_context)
    return RenderedPage(html, resolver.used_images)


def _build_review(
    gm_context: ViewContext, location: PublicPageLocation, template_context: dict[str, Any]
) -> PublicationReview:
    """Review the previewed item or, on the table of contents, the items that it lists."""
    if location.kind == PublishedItemKind.SESSION:
        return build_publication_review(
            gm_context,
            chapters=[template_context["chapter"]],
            first_page=None if location.start else template_context["chronicle_page"],
        )
    if location.kind == PublishedItemKind.SHEET:
        return build_publication_review(gm_context, character_uids=[location.subject])
    if location.kind == PublishedItemKind.PAGE:
        return build_publication_review(gm_context, page_uids=[location.subject])
    return build_publication_review(
        gm_context,
        chapters=[row.chapter for row in template_context["contents"].rows],
        character_uids=[uid for uid, _name in template_context["sheets"]["names"]],
        page_uids=[uid for uid, _title in template_context["pages"]["names"]],
    )


def _count_unlisted_items(snapshot: Snapshot, template_context: dict[str, Any]) -> int:
    """Count the published items that are on other pages of the table of contents."""
    published_count = sum(len(get_published_uids(snapshot, kind)) for kind in PublishedItemKind)
    listed_items = [
        *template_context["contents"].rows,
        *template_context["sheets"]["names"],
        *template_context["pages"]["names"],
    ]
    return published_count - len(listed_items)


def _build_published_filter(snapshot: Snapshot) -> SessionFilter:
    return SessionFilter(session_uids=get_published_uids(snapshot, PublishedItemKind.SESSION))


def _build_contents_context(context: ViewContext) -> dict[str, Any]:
    """`from` is a session number, or a list offset such as "sheet.100" or "page.100"."""
    paged_kind, _dot, offset = context.get_param("from").partition(".")
    template_context: dict[str, Any] = {}
    for kind in (PublishedItemKind.SHEET, PublishedItemKind.PAGE):
        start = parse_non_negative_int(offset) if paged_kind == kind else 0
        end = start + NAME_PAGE_SIZE
        rows = list_published_names(context.snapshot, kind, start, end + 1)
        next_page_start = f"{kind}.{end}" if len(rows) > NAME_PAGE_SIZE else ""
        template_context[f"{kind}s"] = {
            "kind": kind,
            "names": rows[:NAME_PAGE_SIZE],
            "next_page_start": next_page_start,
        }
    session_filter = _build_published_filter(context.snapshot)
    return template_context | {"contents": build_contents_page(context, session_filter)}
