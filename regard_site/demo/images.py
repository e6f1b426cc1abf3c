"""The demo's images, generated in code so that the project ships no third-party art."""

import math
from io import BytesIO
from itertools import accumulate
from random import Random

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, ImageDraw, ImageOps

WIDTH, HEIGHT, STEP_PIXELS = 1200, 500, 30
RIDGE_COLOR_BY_Y = {230: "#8a7f94", 300: "#5c6480", 370: "#39465c", 450: "#20293a"}


def generate_mountain_image() -> SimpleUploadedFile:
    gradient = Image.linear_gradient("L").resize((WIDTH, HEIGHT))
    image = ImageOps.colorize(gradient, "#46557a", "#f6c98a", whitepoint=130)
    rng = Random(7)
    for base_y, color in RIDGE_COLOR_BY_Y.items():
        x_values = range(0, WIDTH + 1, STEP_PIXELS)
        y_offsets = accumulate(x_values, lambda y_offset, _x: y_offset * 0.9 + rng.uniform(-38, 34))
        ridge = [(x, base_y + y_offset) for x, y_offset in zip(x_values, y_offsets, strict=True)]
        ImageDraw.Draw(image).polygon([*ridge, (WIDTH, HEIGHT), (0, HEIGHT)], fill=color)
    return _build_upload(image, "pass.png")


def generate_map_image() -> SimpleUploadedFile:
    """Draw salt pans, a river, mountains and a dotted road, at twice the size for antialiasing."""
    image = Image.new("RGB", (2400, 1500), "#eadfc2")
    draw = ImageDraw.Draw(image)
    rng = Random(11)
    draw.ellipse((-400, 1130, 560, 1800), fill="#f8f4e8", outline="#b9aa86", width=5)
    river = [(x, 0.62 * x + 190 + 45 * math.sin(x / 130)) for x in range(-20, 2420, 10)]
    draw.line(river, fill="#7fa6b5", width=22, joint="curve")
    road = [(x, 1185 - (x - 408) * 0.587 + 28 * math.sin(x / 95)) for x in range(408, 1992, 30)]
    for road_x, road_y in road:
        draw.ellipse((road_x - 7, road_y - 7, road_x + 7, road_y + 7), fill="#9a3d22")
    peaks = [(rng.uniform(850, 2320), rng.uniform(170, 1150)) for _peak in range(150)]
    for x, y in sorted(peaks, key=lambda peak: peak[1]):
        if min(math.dist((x, y - 30), point) for point in (*river, *road)) > 115:
            size = rng.uniform(45, 85)
            summit = (x, y - 1.2 * size)
            draw.polygon([(x - size, y), summit, (x + size, y)], fill="#dccfab")
            draw.polygon([(x + size / 5, y), summit, (x + size, y)], fill="#a8987a")
            draw.line(
                [(x - size, y), summit, (x + size, y)], fill="#655c4e", width=5, joint="curve"
            )
    draw.rectangle((24, 24, 2376, 1476), outline="#655c4e", width=4)
    return _build_upload(image.reduce(2), "map.png")


def generate_portrait_image() -> SimpleUploadedFile:
    """Draw a hooded silhouette on a 256-pixel square."""
    image = ImageOps.colorize(Image.linear_gradient("L"), "#7f9bb8", "#f6c98a")
    draw = ImageDraw.Draw(image)
    draw.ellipse((18, 176, 238, 360), fill="#15607a")
    draw.ellipse((62, 36, 194, 204), fill="#15607a")
    draw.ellipse((84, 64, 172, 184), fill="#20293a")
    draw.ellipse((94, 86, 162, 176), fill="#d9a679")
    return _build_upload(image, "portrait.png")


def _build_upload(image: Image.Image, file_name: str) -> SimpleUploadedFile:
    png = BytesIO()
    image.save(png, "PNG")
    return SimpleUploadedFile(file_name, png.getvalue())
