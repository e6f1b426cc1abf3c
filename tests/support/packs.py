"""Helpers that upload, import and export game packs."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from packs.selectors.templates import list_templates
from rulesets.packs.shipped import PACK_DIRECTORY

STARTER_KEY = "ebb-night"
STARTER_PATH = PACK_DIRECTORY / f"{STARTER_KEY}.toml"
PACK_HEADER = 'format = 1\nname = "Test"\n'
SMALL_PACK = f"""{PACK_HEADER}
world = ["Two moons"]
[chapters.trade]
title = "Trade"
prompt = "What do you do?"
[characters.ada]
name = "Ada"
chapters = [{{ key = "trade", truths = ["Pilot"] }}]
[archetypes.scout]
name = "Scout"
chapters = [{{ key = "trade", truths = ["Keen eyes", "Light step"] }}]
[cast.warden]
name = "Warden"
[[scenes]]
title = "The gate"
cast = ["warden"]
truths = ["Locked"]
resolutions = [{{ focus = "Do we pass?", obstacles = [{{ bets = ["Locked"] }}] }}]
"""


def build_pack_upload(source):
    return SimpleUploadedFile("pack.toml", source.encode())


def import_pack_source(gm, source, **fields):
    upload_uid = gm.run_command("pack.upload", file=build_pack_upload(source)).uid
    return gm.run_command("pack.import", upload=upload_uid, **fields)


def export_pack_source(gm, **options):
    return gm.get_html(reverse("download_pack", args=[gm.campaign_uid], query=options))


def get_first_template(seat_client, kind):
    return list_templates(seat_client.build_context(), kind)[0]
