"""An upload keeps its detail, colours, orientation and animation, within fixed limits."""

import struct
from io import BytesIO

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile, TemporaryUploadedFile
from PIL import Image, ImageCms, ImageDraw, ImageSequence, ImageStat
from pillow_heif import register_heif_opener

from campaigns import image_encoding, images, worker_pool

register_heif_opener()

COLOURS = ((255, 0, 0), (0, 255, 0), (0, 0, 255))


def save_image(image, image_format="PNG", **options):
    image.save(file := BytesIO(), image_format, **options)
    return file.getvalue()


def save_animation(image_format, **options):
    first_frame, *other_frames = (Image.new("RGB", (40, 30), colour) for colour in COLOURS)
    return save_image(
        first_frame, image_format, save_all=True, append_images=other_frames, **options
    )


def upload_image(data):
    encoded = images.ImageUploadField().clean(SimpleUploadedFile("upload", data))
    stored = Image.open(BytesIO(encoded.webp))
    assert stored.size == (encoded.width, encoded.height)
    return stored


def build_swapped_profile():
    """Build an ICC profile whose red primary is sRGB's blue, and the reverse."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"temp").replace(b"bXYZ", b"rXYZ").replace(b"temp", b"bXYZ")


@pytest.mark.parametrize(
    ("size", "expected_size"),
    [
        ((1080, 12_000), (1080, 12_000)),
        ((4000, 3000), (2771, 2078)),
        ((20_000, 100), (16_383, 82)),
        ((1, 40_000), (1, 16_383)),
    ],
)
def test_upload_is_bounded_by_pixel_count_and_webp_side_limit(size, expected_size):
    assert upload_image(save_image(Image.new("L", size))).size == expected_size


@pytest.mark.parametrize("mode", ["P", "1"])
def test_upload_keeps_every_thin_line_when_resized(mode, monkeypatch):
    monkeypatch.setattr(image_encoding, "MAX_SIDE_PIXELS", 500)
    grid = Image.new("L", (1000, 40), 255)
    line_positions = range(10, 990, 25)
    for x in line_positions:
        ImageDraw.Draw(grid).line((x, 0, x, 40), fill=0)

    stored = upload_image(save_image(grid.convert(mode))).convert("L")

    assert max(stored.getpixel((x // 2, 10)) for x in line_positions) < 200


@pytest.mark.parametrize(("mode", "alpha"), [("RGB", 255), ("P", 255), ("RGBA", 128)])
def test_upload_converts_colour_profile_to_srgb(mode, alpha):
    image = Image.new("RGBA", (16, 16), (255, 0, 0, alpha))
    image = image if mode == "RGBA" else image.convert("RGB").convert(mode)

    stored = upload_image(save_image(image, icc_profile=build_swapped_profile()))

    assert stored.convert("RGBA").getpixel((8, 8)) == pytest.approx((0, 0, 255, alpha), abs=8)
    assert "icc_profile" not in stored.info


@pytest.mark.parametrize(
    ("mode", "profile"),
    [("RGB", b"corrupt"), ("L", build_swapped_profile()), ("CMYK", build_swapped_profile())],
    ids=["corrupt", "greyscale", "cmyk"],
)
def test_upload_ignores_unusable_colour_profile(mode, profile):
    image = Image.new("RGB", (16, 16), (90, 90, 90)).convert(mode)

    stored = upload_image(save_image(image, "JPEG", icc_profile=profile))

    assert ImageStat.Stat(stored).mean == pytest.approx([90] * 3, abs=4)


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "WEBP"])
def test_upload_applies_orientation_despite_mistyped_exif_tag(image_format):
    orientation_tag = struct.pack("<HHIHH", 0x112, 3, 1, 6, 0)
    # XResolution must be a rational, and is ASCII here.
    resolution_tag = struct.pack("<HHI4s", 0x11A, 2, 4, b"odd")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + orientation_tag + resolution_tag + bytes(4)

    stored = upload_image(save_image(Image.new("RGB", (40, 30)), image_format, exif=exif))

    assert stored.size == (30, 40)
    assert "exif" not in stored.info


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("exif", [b"Exif\0\0not a TIFF header", b"Exif\0\0II*\0"])
def test_upload_ignores_unreadable_exif(image_format, exif):
    data = save_image(Image.new("RGB", (40, 30)), image_format, exif=exif)

    assert upload_image(data).size == (40, 30)


@pytest.mark.parametrize("image_format", ["GIF", "WEBP", "PNG"])
def test_upload_keeps_animation_frames_and_durations(image_format):
    stored = upload_image(save_animation(image_format, duration=[50, 200, 70], loop=0))

    frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(stored)]

    assert [frame.info["duration"] for frame in frames] == [50, 200, 70]
    assert stored.info["loop"] == 0
    for frame, colour in zip(frames, COLOURS, strict=True):
        assert frame.getpixel((20, 15)) == pytest.approx(colour, abs=8)


def test_upload_keeps_only_first_frame_of_multi_picture_jpeg():
    assert upload_image(save_animation("MPO")).n_frames == 1


def test_upload_keeps_only_primary_image_of_heic():
    stored = upload_image(save_animation("HEIF", primary_index=1))

    assert stored.n_frames == 1
    assert stored.getpixel((20, 15)) == pytest.approx(COLOURS[1], abs=8)


@pytest.mark.parametrize("image_format", ["JPEG", "HEIF"])
def test_upload_rotates_phone_photo_once(image_format):
    photo = Image.new("RGB", (128, 64), "blue")
    photo.paste("red", (0, 0, 64, 64))
    exif = Image.Exif()
    exif[0x112] = 6

    stored = upload_image(save_image(photo, image_format, exif=exif.tobytes()))

    assert stored.size == (64, 128)
    assert stored.getpixel((32, 16)) == pytest.approx((255, 0, 0), abs=8)


def test_upload_of_48_megapixels_and_25_megabytes_is_scaled_down_in_worker(settings):
    settings.RUN_JOBS_INLINE = False
    data = save_image(Image.new("L", (8064, 6048)), "JPEG").ljust(25 * 1024 * 1024)
    with TemporaryUploadedFile("photo.jpg", "image/jpeg", len(data), None) as upload:
        upload.write(data)
        upload.seek(0)
        encoded = images.ImageUploadField().clean(upload)

    assert (encoded.width, encoded.height) == (2771, 2078)
    assert len(data) < settings.MAX_UPLOAD_BYTES


def test_upload_is_scaled_down_until_webp_fits_stored_size_limit(monkeypatch):
    monkeypatch.setattr(image_encoding, "MAX_STORED_MEGABYTES", 0.05)

    assert upload_image(save_image(Image.effect_noise((400, 400), 80))).size == (200, 200)


def test_upload_asks_to_retry_when_image_lane_is_full(settings, monkeypatch):
    settings.RUN_JOBS_INLINE = False
    full_executor = worker_pool.LaneExecutor(worker_pool.LaneLimits(1, 0, 1))
    monkeypatch.setitem(worker_pool._executors_by_lane, worker_pool.Lane.IMAGE, full_executor)

    with pytest.raises(ValidationError, match="too busy"):
        upload_image(save_animation("GIF"))


def test_upload_shrinks_animation_to_total_pixel_limit(monkeypatch):
    monkeypatch.setattr(image_encoding, "MAX_STORED_ANIMATION_PIXEL_COUNT", 3 * 20 * 15)

    stored = upload_image(save_animation("GIF"))

    assert (stored.size, stored.n_frames) == ((20, 15), 3)


@pytest.mark.parametrize(
    ("limit_name", "limit"), [("MAX_FRAME_COUNT", 2), ("MAX_ANIMATION_MEGAPIXELS", 0.003)]
)
def test_upload_rejects_animation_over_limit(limit_name, limit, monkeypatch):
    monkeypatch.setattr(image_encoding, limit_name, limit)

    with pytest.raises(ValidationError, match="An animation may hold"):
        upload_image(save_animation("GIF"))


@pytest.mark.parametrize("image_format", ["GIF", "WEBP", "PNG", "AVIF", "HEIF"])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_upload_of_truncated_animation_raises_only_validation_error(image_format):
    data = save_animation(image_format)
    messages = set()

    for length in range(1, len(data), 3):
        try:
            upload_image(data[:length])
        except ValidationError as error:
            messages.update(error.messages)

    assert messages == {"This is not a whole JPEG, PNG, WebP, GIF, AVIF or HEIC image."}
