"""Saves an editor dialog, merged with concurrent changes."""

from typing import Any

from campaigns import images
from campaigns.edits import Edit
from campaigns.image_encoding import EncodedImage
from campaigns.models import CampaignScopedModel, Image
from campaigns.transactions import CommandContext


def save_changed_fields(
    context: CommandContext,
    row: CampaignScopedModel,
    /,
    edit: Edit,
    image: EncodedImage | None = None,
    remove_image: bool = False,
    **field_values: Any,
) -> None:
    changed_values = edit.merge_changes(vars(row), field_values)
    if image or remove_image:
        remove_row_image(context, row)
        changed_values["image"] = None
    if image:
        changed_values["image"] = context.require_row(Image, images.store_image(context, image))
    for name, value in changed_values.items():
        setattr(row, name, value)
    row.save()


def remove_row_image(context: CommandContext, row: CampaignScopedModel) -> None:
    if image_pk := getattr(row, "image_id", None):
        context.update_row(type(row), row.uid, image=None)
        images.delete_unreferenced_images(context, context.get_queryset(Image).filter(pk=image_pk))
