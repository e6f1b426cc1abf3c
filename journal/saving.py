"""Writes the versions of pages, with the images that each may show."""

from collections.abc import Collection, Sequence
from itertools import batched

from django.db.models import Max, QuerySet
from django.utils import timezone

from campaigns import images
from campaigns.text_jobs import run_text_job
from campaigns.transactions import CommandContext
from campaigns.visibility import GMS, TABLE, intersect_audiences
from journal.comment_merging import merge_comments
from journal.models import Page, PageImage, PageVersion
from journal.page_text import PageText, get_image_audiences, parse_gm_source

# Bounds the memory that the texts of one batch take.
VERSION_BATCH_SIZE = 100


def create_page(
    context: CommandContext,
    title: str,
    source: str,
    audience: str,
    folder: str,
    tags: Sequence[str] = (),
    aliases: Sequence[str] = (),
) -> Page:
    page_text = _parse_source(context, source, previous_gm_text="")
    fields = {"title": title, "audience": audience, **page_text._asdict()}
    metadata = {"folder": folder, "tags": list(tags), "aliases": list(aliases)}
    page = context.create_row(Page, author_id=context.seat_id, **metadata, **fields)
    version = context.create_row(PageVersion, page_id=page.pk, seat_id=context.seat_id, **fields)
    _create_page_images(context, version, previous_version=None)
    return page


def save_page(context: CommandContext, page_uid: str, title: str, source: str) -> None:
    """`source` is the text as its author edits it: with the comments only if that is a GM."""
    page = context.require_row(Page, page_uid)
    page_text = _parse_source(context, source, page.gm_text)
    is_comment_edit = (title, page_text.text) == (page.title, page.text)
    if is_comment_edit and (page_text.gm_text == page.gm_text or not context.viewer.is_gm):
        return
    previous_version = _query_latest_versions(context, [page_uid]).get()
    fields = {"title": title, **page_text._asdict()}
    version = context.create_row(
        PageVersion,
        page_id=page.pk,
        seat_id=context.seat_id,
        audience=GMS if is_comment_edit else page.audience,
        is_comment_edit=is_comment_edit,
        **fields,
    )
    _create_page_images(context, version, previous_version)
    updated_at = page.updated_at if is_comment_edit else timezone.now()
    context.update_row(Page, page_uid, updated_at=updated_at, **fields)


def set_page_audience(context: CommandContext, page_uids: Collection[str], audience: str) -> None:
    """Copy each page's latest version, since the copy is the first that new readers can view."""
    updated_at = timezone.now()
    for uids in batched(page_uids, VERSION_BATCH_SIZE, strict=False):
        originals = list(_query_latest_versions(context, uids).order_by("page"))
        copies = PageVersion.objects.bulk_create(
            PageVersion(
                campaign_id=context.snapshot.pk,
                page_id=original.page_id,
                title=original.title,
                text=original.text,
                gm_text=original.gm_text,
                seat_id=context.seat_id,
                audience=audience,
            )
            for original in originals
        )
        copies_by_pk = dict(zip((original.pk for original in originals), copies, strict=True))
        PageImage.objects.bulk_create(
            PageImage(
                campaign_id=context.snapshot.pk,
                version=copies_by_pk[row.version_id],
                image_id=row.image_id,
                audience=row.audience,
            )
            for row in PageImage.objects.filter(version__in=copies_by_pk)
        )
        pages = context.get_queryset(Page).filter(uid__in=uids)
        pages.update(audience=audience, updated_at=updated_at)


def restrict_latest_versions(
    context: CommandContext, page_uids: Collection[str], audience: str
) -> None:
    """Undo a share in the history too, so that a later share does not disclose today's text."""
    for uids in batched(page_uids, VERSION_BATCH_SIZE, strict=False):
        own_versions = _query_latest_versions(context, uids).filter(seat=context.seat_id)
        wider_versions = own_versions.exclude(audience=GMS)
        if audience != TABLE:
            wider_versions.update(audience=audience)


def _query_latest_versions(
    context: CommandContext, page_uids: Collection[str]
) -> QuerySet[PageVersion]:
    pages = context.get_queryset(Page).filter(uid__in=page_uids)
    versions = PageVersion.objects.filter(page__in=pages.values("pk"))
    latest_pks = versions.values("page").annotate(latest=Max("pk")).values("latest")
    return PageVersion.objects.filter(pk__in=latest_pks)


def _parse_source(context: CommandContext, source: str, previous_gm_text: str) -> PageText:
    if context.viewer.is_gm:
        return run_text_job(parse_gm_source, source)
    return run_text_job(merge_comments, source, previous_gm_text)


def _create_page_images(
    context: CommandContext, version: PageVersion, previous_version: PageVersion | None
) -> None:
    """Keep the images of `previous_version`, and add those that the author added and can view.

    Referencing an image's uid does not grant access to it.
    """
    audiences = get_image_audiences(PageText(version.text, version.gm_text))
    if not audiences:
        return
    previous_audiences: dict[str, str] = {}
    audiences_by_image_id: dict[int, str] = {}
    if previous_version:
        previous_audiences = get_image_audiences(
            PageText(previous_version.text, previous_version.gm_text)
        )
        retained_rows = previous_version.images.filter(image__uid__in=audiences)
        for image_id, uid, audience in retained_rows.values_list("image", "image__uid", "audience"):
            audiences_by_image_id[image_id] = intersect_audiences(audience, audiences[uid])
    for audience in (GMS, TABLE):
        added_uids = {
            uid for uid in audiences if previous_audiences.get(uid) != audiences[uid] == audience
        }
        image_ids = images.list_visible_image_ids(context, added_uids)
        audiences_by_image_id |= dict.fromkeys(image_ids, audience)
    PageImage.objects.bulk_create(
        PageImage(
            campaign_id=context.snapshot.pk, version=version, image_id=image_id, audience=audience
        )
        for image_id, audience in audiences_by_image_id.items()
    )
