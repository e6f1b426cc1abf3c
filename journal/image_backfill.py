"""Adds the `PageImage` rows that 0.1.0 omitted, for images such as `![Map [old]](image:uid)`."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.apps.registry import Apps

from campaigns.markdown import extract_image_uids


def backfill_page_images(apps: Apps, campaign_id: int, **fields: str) -> None:
    """Idempotent. `apps` holds the current models, or the historical ones of a migration.

    `fields` gives the columns that were added after that migration.
    """
    page_image_model = apps.get_model("journal", "PageImage")
    page_images = page_image_model._base_manager
    existing_pairs = set(page_images.filter(campaign=campaign_id).values_list("version", "image"))
    missing_pairs = set(_iter_authorized_pairs(apps, campaign_id, existing_pairs)) - existing_pairs
    page_images.bulk_create(
        page_image_model(
            campaign_id=campaign_id, version_id=version_id, image_id=image_id, **fields
        )
        for version_id, image_id in sorted(missing_pairs)
    )


def _iter_authorized_pairs(
    apps: Apps, campaign_id: int, existing_pairs: set[tuple[int, int]]
) -> Iterator[tuple[int, int]]:
    """Yield (version id, image id) from the version where its uploader added an image, onwards.

    What another editor could view at the time is unknown, and a uid alone grants no access.
    """
    image_rows = apps.get_model("campaigns", "Image")._base_manager.filter(campaign=campaign_id)
    images = {row.uid: row for row in image_rows.values_list("uid", "pk", "seat", named=True)}
    if not images:
        return
    versions = apps.get_model("journal", "PageVersion")._base_manager.filter(campaign=campaign_id)
    rows = versions.order_by("page", "pk").values_list("pk", "page", "seat", "text", named=True)
    for _page_id, page_versions in groupby(rows.iterator(chunk_size=50), attrgetter("page")):
        previous_images: set[Any] = set()
        authorized_images: set[Any] = set()
        for version in page_versions:
            current_images = {
                images[uid] for uid in extract_image_uids(version.text) if uid in images
            }
            authorized_images = {
                image
                for image in current_images
                if image in authorized_images
                or (version.pk, image.pk) in existing_pairs
                or (image not in previous_images and image.seat == version.seat)
            }
            previous_images = current_images
            yield from ((version.pk, image.pk) for image in authorized_images)
