"""Grants the images in a sheet's prose to those who can read them there."""

from collections.abc import Collection

from campaigns import images, markdown
from campaigns.access import ViewContext
from campaigns.transactions import CommandContext
from sheets.models import CharacterImage
from sheets.selectors.characters import get_sheet


def grant_prose_images(
    context: CommandContext, character_id: int, image_uids: Collection[str]
) -> None:
    """Grant those of `image_uids` that the acting seat can view."""
    grants = context.get_queryset(CharacterImage).filter(character=character_id)
    granted_ids = set(grants.values_list("image", flat=True))
    for image_id in images.list_visible_image_ids(context, image_uids):
        if image_id not in granted_ids:
            context.create_row(CharacterImage, character_id=character_id, image_id=image_id)


@images.register_image_reference(CharacterImage, "image__uid")
def _is_image_on_visible_sheet(context: ViewContext, image_uid: str) -> bool:
    grants = context.query_visible(CharacterImage).filter(image__uid=image_uid)
    return any(
        image_uid in entry.wording and image_uid in markdown.extract_image_uids(entry.wording)
        for character_uid in grants.values_list("character__uid", flat=True)
        for entry in get_sheet(context, character_uid).entries
        if not entry.is_truth
    )
