"""Helpers that create scenes and their content through GM commands."""

from io import BytesIO

import PIL.Image
from django.core.files.uploadedfile import SimpleUploadedFile


def create_scene(campaign, title="The toll bridge", **fields):
    return campaign.gm.run_command("scene.create", title=title, **fields).uid


def create_private_scene(campaign, seat_client, title="The cellar"):
    """Create a live scene visible only to `seat_client` and the GM."""
    return create_scene(campaign, title, seats=[seat_client.seat_uid], live="on")


def add_scene_truth(campaign, scene_uid, wording="The guide was paid", **fields):
    return campaign.gm.run_command(
        "scene_truth.add", scene=scene_uid, wording=wording, **fields
    ).uid


def add_handout(campaign, scene_uid, title="The sealed letter", **fields):
    return campaign.gm.run_command("handout.add", scene=scene_uid, title=title, **fields).uid


def add_cast_member(campaign, scene_uid, name="The toll keeper"):
    return campaign.gm.run_command("cast.add", scene=scene_uid, name=name).uid


def build_image_upload(size=(40, 30)):
    png = BytesIO()
    PIL.Image.new("RGB", size, "teal").save(png, "PNG")
    return SimpleUploadedFile("map.png", png.getvalue())
