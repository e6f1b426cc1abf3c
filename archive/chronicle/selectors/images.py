"""Images for the outputs that serve or embed them without the site's image view."""

from dataclasses import dataclass

from django.core.files.storage import default_storage

from campaigns.access import ViewContext
from campaigns.images import can_view_image
from campaigns.models import Image


@dataclass(frozen=True)
class ImageFile:
    name: str

    def read_bytes(self) -> bytes:
        with default_storage.open(self.name) as file:
            data: bytes = file.read()
        return data


def find_visible_image(context: ViewContext, uid: str) -> ImageFile | None:
    """Return None if the viewer cannot view the image, or if its file is missing."""
    images = Image.objects.filter(campaign=context.snapshot.pk, uid=uid)
    image = images.select_related("seat").first()
    if not image or not can_view_image(context, image):
        return None
    name = str(image.file)
    return ImageFile(name) if default_storage.exists(name) else None
