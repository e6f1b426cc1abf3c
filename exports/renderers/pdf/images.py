"""Prepares images for Typst, which embeds a JPEG as is but stores a WebP almost uncompressed."""

from pathlib import Path
from typing import NamedTuple

from PIL import Image

# About 300 dots per inch at the largest size that the layout gives an image.
MAX_SIZE_PIXELS = (1600, 2100)
JPEG_QUALITY = 85


class PrintImage(NamedTuple):
    # Relative to the root of the Typst project.
    path: str
    width: int
    height: int


def convert_to_jpeg(webp_path: Path) -> PrintImage:
    """Write the first frame of `webp_path` beside it, on a white background."""
    jpeg_path = webp_path.with_suffix(".jpg")
    with Image.open(webp_path, formats=["WEBP"]) as source:
        source.thumbnail(MAX_SIZE_PIXELS)
        flattened = Image.new("RGB", source.size, "white")
        flattened.paste(source, mask=source if source.has_transparency_data else None)
    flattened.save(jpeg_path, quality=JPEG_QUALITY)
    return PrintImage(f"/{jpeg_path.name}", *flattened.size)
