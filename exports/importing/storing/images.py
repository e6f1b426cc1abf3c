"""Stores the images of an import."""

from collections.abc import Callable, Sequence

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.db.models import Sum

from campaigns import images
from campaigns.image_encoding import EncodedImage, encode_image
from campaigns.models import Image
from campaigns.row_writing import insert_row
from campaigns.transactions import CommandContext
from exports.choices import ItemKind
from exports.import_report import Outcome, Reason, Report
from exports.importing.parallel import map_in_workers
from exports.importing.scanned_files import ScannedImage
from exports.importing.storing.batches import RunWriter
from exports.models import ImportedItem


def store_images(
    writer: RunWriter,
    scanned_images: Sequence[ScannedImage],
    report: Report,
    on_image: Callable[[ScannedImage], None],
) -> set[str]:
    """Return the uids of the campaign's images, which exclude those that cannot be decoded."""
    rows = Image.objects.filter(campaign=writer.run.campaign_id)
    stored_uids = set(rows.values_list("uid", flat=True))
    used_bytes = rows.aggregate(bytes=Sum("size", default=0))["bytes"]
    new_images = {image.uid: image for image in scanned_images if image.uid not in stored_uids}
    results = map_in_workers(encode_scanned_image, new_images.values())
    for image, result in zip(new_images.values(), results, strict=True):
        on_image(image)
        if isinstance(result, str):
            report.add_finding(Reason.UNREADABLE, image.path, result)
            continue
        used_bytes += len(result.webp)
        images.validate_quota(used_bytes)
        _store_image(writer, image, result)
        stored_uids.add(image.uid)
        report.count_outcome(Outcome.IMAGE)
    return stored_uids


def encode_scanned_image(image: ScannedImage) -> EncodedImage | str:
    """Return the message of the error if `image` is invalid."""
    try:
        return encode_image(image.location)
    except ValidationError as error:
        return error.messages[0]


def revert_image(context: CommandContext, item: ImportedItem) -> bool:
    """An image that something still shows becomes an ordinary upload."""
    images.delete_unreferenced_images(context, context.get_queryset(Image).filter(uid=item.target))
    return True


def _store_image(writer: RunWriter, image: ScannedImage, encoded: EncodedImage) -> None:
    row = Image(
        campaign=writer.run.campaign,
        uid=image.uid,
        seat=writer.run.seat,
        width=encoded.width,
        height=encoded.height,
        size=len(encoded.webp),
    )
    # Written before the lock is taken, because it waits for the disk.
    row.file.save("picture.webp", ContentFile(encoded.webp), save=False)
    try:
        with writer.open_transaction() as context:
            insert_row(row)
            writer.record_item(
                context, ItemKind.IMAGE, source=image.path, target=image.uid, is_new=True
            )
    except BaseException:
        row.file.delete(save=False)
        raise
