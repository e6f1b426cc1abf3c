"""Uploaded images: validation, quota, garbage collection and visibility."""

from collections.abc import Callable, Collection
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.db.models import Exists, OuterRef, QuerySet, Sum
from django.db.transaction import on_commit
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.access import ViewContext
from campaigns.commands import CommandRejectedError
from campaigns.image_encoding import EncodedImage, encode_image
from campaigns.models import CampaignScopedModel, Image
from campaigns.registry import Registry
from campaigns.transactions import CommandContext
from campaigns.worker_pool import Lane, WorkerPoolError, run_job

MAX_MEGABYTES = 25
# An unsaved page draft can use an upload long before any row references it.
UNREFERENCED_IMAGE_LIFETIME = timedelta(days=30)


class ImageUploadField(forms.FileField):
    """Cleans an upload to an `EncodedImage`, or to None if there is no file."""

    widget = forms.FileInput(attrs={"accept": "image/*,.heic,.heif"})

    def clean(self, value: Any, initial: Any = None) -> EncodedImage | None:
        if not (upload := super().clean(value, initial)):
            return None
        if upload.size > MAX_MEGABYTES * 1024 * 1024:
            raise forms.ValidationError(_("An image may weigh %d MB at most.") % MAX_MEGABYTES)
        # A large upload waits for the worker on disk.
        is_on_disk = isinstance(upload, TemporaryUploadedFile)
        file = Path(upload.temporary_file_path()) if is_on_disk else upload.read()
        try:
            return run_job(Lane.IMAGE, encode_image, file)
        except WorkerPoolError as error:
            raise forms.ValidationError(error.get_user_message()) from error


def store_image(context: CommandContext, image: EncodedImage) -> str:
    """Save `image` and return its uid. Reject it if it would exceed the campaign's quota."""
    campaign_images = context.get_queryset(Image)
    cutoff = timezone.now() - UNREFERENCED_IMAGE_LIFETIME
    delete_unreferenced_images(context, campaign_images.filter(created_at__lt=cutoff))
    used_bytes = campaign_images.aggregate(bytes=Sum("size", default=0))["bytes"]
    validate_quota(used_bytes + len(image.webp))
    return context.create_row(
        Image,
        file=ContentFile(image.webp, name="picture.webp"),
        width=image.width,
        height=image.height,
        size=len(image.webp),
        seat_id=context.seat_id,
    ).uid


def validate_quota(used_bytes: int) -> None:
    if used_bytes > settings.CAMPAIGN_QUOTA_MB * 1024 * 1024:
        raise CommandRejectedError(
            _("This campaign has used its %d MB of images.") % settings.CAMPAIGN_QUOTA_MB
        )


VisibilityCheck = Callable[[ViewContext, str], bool]
# Keyed by the model that references images, and the lookup of the image uid.
_image_references = Registry[tuple[type[CampaignScopedModel], str], VisibilityCheck](
    "Image reference"
)
_image_previews = Registry[type[CampaignScopedModel], VisibilityCheck]("Image preview")


def register_image_reference(
    model: type[CampaignScopedModel], lookup: str
) -> Callable[[VisibilityCheck], VisibilityCheck]:
    """Declare that rows of `model` reference an image uid at `lookup`, which prevents deletion.

    Decorates `check(context, image_uid)`: true if a row visible to the viewer uses the image.
    """
    return _image_references.build_decorator((model, lookup))


def register_image_preview(
    model: type[CampaignScopedModel],
) -> Callable[[VisibilityCheck], VisibilityCheck]:
    """Decorate `check(context, image_uid)`: true if an impersonating GM's preview shows the image.

    Only the image's URL serves it then. Downloads contain what the impersonated seat can view now.
    """
    return _image_previews.build_decorator(model)


def delete_unreferenced_images(context: CommandContext, candidates: QuerySet[Image]) -> None:
    """Delete the `candidates` that no registered model references, which frees quota."""
    for model, lookup in _image_references:
        references = context.get_queryset(model).filter(**{lookup: OuterRef("uid")})
        candidates = candidates.exclude(Exists(references))
    for image in candidates:
        on_commit(partial(image.file.delete, save=False), robust=True)
        image.delete()


def can_view_image(context: ViewContext, image: Image) -> bool:
    if image.seat.uid == context.viewer.seat_uid and not context.viewer.impersonator_seat_uid:
        return True
    return has_visible_reference(context, image.uid)


def has_visible_reference(context: ViewContext, image_uid: str) -> bool:
    return any(check(context, image_uid) for check in _image_references.values())


def list_visible_image_ids(context: CommandContext, image_uids: Collection[str]) -> list[int]:
    """Return the ids of the images that the viewer can view. Knowing a uid grants no access."""
    candidates = context.get_queryset(Image).filter(uid__in=image_uids).select_related("seat")
    return [image.pk for image in candidates if can_view_image(context, image)]


def read_visible_image(context: ViewContext, image_uid: str) -> bytes:
    """Return the image's WebP data, or raise `Http404` if it is hidden or its file is missing."""
    image = get_object_or_404(Image, campaign=context.snapshot.pk, uid=image_uid)
    is_previewed = context.viewer.impersonator_seat_uid and any(
        check(context, image_uid) for check in _image_previews.values()
    )
    if not (is_previewed or can_view_image(context, image)):
        raise Http404
    try:
        with image.file.open() as file:
            data: bytes = file.read()
    except FileNotFoundError:
        raise Http404 from None
    return data
