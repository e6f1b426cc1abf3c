"""Converts an uploaded image to an upright sRGB WebP of bounded size, without its metadata."""

import math
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import ExifTags, Image, ImageCms, ImageSequence

ACCEPTED_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "HEIF")
# The other frames of these are previews, depth maps or a burst, not an animation.
STILL_FORMATS = ("MPO", "HEIF")
# Above a phone's 48, 50 or 64 megapixels, and its panoramas.
MAX_MEGAPIXELS = 65
MAX_STORED_MEGABYTES = 10
# WebP cannot encode a longer side.
MAX_SIDE_PIXELS = 16_383
TARGET_PIXEL_COUNT = 2400 * 2400
# A long image, such as a scrolling screenshot, exceeds `TARGET_PIXEL_COUNT` to keep this side.
READABLE_SIDE_PIXELS = 1080
MAX_STORED_PIXEL_COUNT = READABLE_SIDE_PIXELS * MAX_SIDE_PIXELS

MAX_FRAME_COUNT = 500
# Summed over all frames. The first bounds the decoding time, and the second the encoder's memory.
MAX_ANIMATION_MEGAPIXELS = 120
MAX_STORED_ANIMATION_PIXEL_COUNT = 25_000_000
# What browsers use for a frame without a duration.
DEFAULT_FRAME_MILLISECONDS = 100

_TRANSPOSITIONS_BY_ORIENTATION = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


@dataclass(frozen=True)
class EncodedImage:
    webp: bytes
    width: int
    height: int


def encode_image(file: Path | bytes) -> EncodedImage:
    """Raise `ValidationError` if `file` is invalid or exceeds a limit, before decoding the excess.

    This can take seconds and hundreds of megabytes: call it in `campaigns.worker_pool`.
    """
    # Imported here, so that only worker processes load libheif.
    from pillow_heif import register_heif_opener

    register_heif_opener()
    try:
        stream = BytesIO(file) if isinstance(file, bytes) else file
        with Image.open(stream, formats=ACCEPTED_FORMATS) as source:
            return _convert_image(source)
    except Image.DecompressionBombError:
        raise _build_pixel_limit_error() from None
    # Seeking in a truncated animation raises the last three, and libheif raises RuntimeError.
    except OSError, ValueError, SyntaxError, RuntimeError, EOFError, IndexError, struct.error:
        message = _("This is not a whole JPEG, PNG, WebP, GIF, AVIF or HEIC image.")
        raise ValidationError(message) from None


def _convert_image(source: Image.Image) -> EncodedImage:
    frame_count = _count_frames(source)
    size = _compute_stored_size(source.width, source.height, frame_count)
    # A JPEG is decoded at a fraction of its size, if that still covers `size`.
    source.draft(None, size)
    frames, durations = [], []
    for frame in _iterate_frames(source):
        # Loading sets a WebP frame's duration, and the metadata that follows a PNG's pixels.
        frame.load()
        frames.append(_convert_frame(frame, size))
        durations.append(frame.info.get("duration") or DEFAULT_FRAME_MILLISECONDS)
    # A GIF without a loop count plays once. A count of 0 means forever.
    loop_count = source.info.get("loop", 1 if source.format == "GIF" else 0)
    webp = _encode_webp(frames, durations, loop_count)
    while len(webp) > MAX_STORED_MEGABYTES * 1024 * 1024:
        frames = [frame.reduce(2) for frame in frames]
        webp = _encode_webp(frames, durations, loop_count)
    return EncodedImage(webp, *frames[0].size)


def _encode_webp(frames: list[Image.Image], durations: list[int], loop_count: int) -> bytes:
    webp = BytesIO()
    frames[0].save(
        webp,
        "WEBP",
        save_all=True,
        append_images=frames[1:],
        duration=durations,
        loop=loop_count,
        background=(0, 0, 0, 0),
        # For a still image, half the time of the default 4, for about 2% more bytes.
        method=2 if len(frames) == 1 else 0,
    )
    return webp.getvalue()


def _build_pixel_limit_error() -> ValidationError:
    return ValidationError(_("An image may hold %d megapixels at most.") % MAX_MEGAPIXELS)


def _iterate_frames(source: Image.Image) -> Iterable[Image.Image]:
    return [source] if source.format in STILL_FORMATS else ImageSequence.Iterator(source)


def _count_frames(source: Image.Image) -> int:
    """Check the limits at each frame: `n_frames` is unbounded, and a GIF's canvas can grow."""
    frame_count = 0
    for frame_count, frame in enumerate(_iterate_frames(source), start=1):
        megapixels = frame.width * frame.height / 1_000_000
        if megapixels > MAX_MEGAPIXELS:
            raise _build_pixel_limit_error()
        if frame_count > MAX_FRAME_COUNT or frame_count * megapixels > MAX_ANIMATION_MEGAPIXELS:
            message = _("An animation may hold %(frames)d frames and %(size)d megapixels in all.")
            limits = {"frames": MAX_FRAME_COUNT, "size": MAX_ANIMATION_MEGAPIXELS}
            raise ValidationError(message % limits)
    return frame_count


def _compute_stored_size(width: int, height: int, frame_count: int) -> tuple[int, int]:
    target_scale = math.sqrt(TARGET_PIXEL_COUNT / (width * height))
    readable_scale = READABLE_SIDE_PIXELS / min(width, height)
    scale = min(
        1,
        max(target_scale, readable_scale),
        MAX_SIDE_PIXELS / max(width, height),
        math.sqrt(MAX_STORED_ANIMATION_PIXEL_COUNT / (width * height * frame_count)),
    )
    return max(1, round(width * scale)), max(1, round(height * scale))


def _convert_frame(source: Image.Image, size: tuple[int, int]) -> Image.Image:
    resized = _convert_to_continuous_tone(source).resize(size, Image.Resampling.BICUBIC)
    frame = _convert_to_srgb(resized, source.info.get("icc_profile"))
    if resized.has_transparency_data:
        frame.putalpha(resized.getchannel("A"))
    transposition = _read_transposition(source)
    return frame if transposition is None else frame.transpose(transposition)


def _convert_to_continuous_tone(image: Image.Image) -> Image.Image:
    """Pillow resizes palette and 1-bit images by nearest neighbour, which drops thin lines."""
    if image.mode == "I;16":
        # A direct conversion would clip 16-bit greyscale to white.
        image = image.point(lambda grey: grey / 257).convert("L")
    # Greyscale and CMYK keep their colour space, which their profile describes.
    mode = {"1": "L", "L": "L", "LA": "L", "CMYK": "CMYK"}.get(image.mode, "RGB")
    if image.has_transparency_data:
        mode += "A"
    return _convert_mode(image, mode)


def _convert_mode(image: Image.Image, mode: str) -> Image.Image:
    """`Image.convert` copies an image that is already in `mode`."""
    return image if image.mode == mode else image.convert(mode)


def _convert_to_srgb(image: Image.Image, icc_profile: bytes | None) -> Image.Image:
    """Return an RGB image. Like a browser, ignore a corrupt or mismatched `icc_profile`."""
    opaque = _convert_mode(image, image.mode.removesuffix("A"))
    if not icc_profile:
        return _convert_mode(opaque, "RGB")
    try:
        transform = ImageCms.buildTransform(
            BytesIO(icc_profile), ImageCms.createProfile("sRGB"), opaque.mode, "RGB"
        )
    except ImageCms.PyCMSError:
        return _convert_mode(opaque, "RGB")
    return transform.apply(opaque)


def _read_transposition(image: Image.Image) -> Image.Transpose | None:
    """`ImageOps.exif_transpose` also serializes the other tags, and raises on a mistyped one."""
    try:
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    except SyntaxError, ValueError, struct.error:
        return None
    return _TRANSPOSITIONS_BY_ORIENTATION.get(orientation)
