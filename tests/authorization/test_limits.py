import re
from pathlib import Path
from uuid import uuid4

import pytest
from django.conf import settings as real_settings

from campaigns.commands import CommandRejectedError
from campaigns.models import Image
from campaigns.transactions import lock_campaign
from tests.commands.sheets import build_image_upload


def set_low_rate_limit(settings, name):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {name: "2 per hour"}
    settings.RATE_SCALE = 1


def test_command_with_file_counts_toward_upload_limit(campaign, settings):
    set_low_rate_limit(settings, "upload")
    for _ in range(2):
        campaign.gm.run_command(
            "character.portrait", character=campaign.ysolde_uid, picture=build_image_upload()
        )
    with pytest.raises(CommandRejectedError, match="a lot at once"):
        campaign.gm.run_command("handout.add", title="A map", image=build_image_upload())


@pytest.mark.parametrize(
    ("rate", "command", "fields"),
    [
        ("command", "character.create", lambda: {"name": "Wren"}),
        ("post", "post.write", lambda: {"text": "Hello."}),
        ("upload", "page.upload", lambda: {"picture": build_image_upload()}),
        ("invitation", "invite.create", lambda: {"role": "player", "days": 7}),
    ],
)
def test_command_is_rate_limited_per_seat(campaign, settings, rate, command, fields):
    set_low_rate_limit(settings, rate)
    for _ in range(2):
        campaign.gm.run_command(command, **fields())
    with pytest.raises(CommandRejectedError, match="a lot at once"):
        campaign.gm.run_command(command, **fields())


@pytest.mark.parametrize(
    ("rate", "method", "url"),
    [
        ("sign_in", "post", "/sign-in/"),
        ("invitation", "post", f"/join/{'a' * 32}/"),
        ("odds", "get", "/odds/"),
    ],
)
def test_anonymous_request_is_rate_limited_per_ip(db, client, settings, rate, method, url):
    set_low_rate_limit(settings, rate)
    request_meta = {"REMOTE_ADDR": uuid4().hex}
    rejections = [getattr(client, method)(url, **request_meta).status_code == 429 for _ in range(3)]
    assert rejections == [False, False, True]


def test_image_quota_applies_per_campaign(campaign, settings):
    settings.CAMPAIGN_QUOTA_MB = 1
    campaign.gm.run_command("page.upload", picture=build_image_upload())
    with lock_campaign(campaign.uid):
        Image.objects.update(size=2**20)
    with pytest.raises(CommandRejectedError, match="its 1 MB"):
        campaign.gm.run_command("page.upload", picture=build_image_upload())
    campaign.outsider.run_command("page.upload", picture=build_image_upload())
    assert Image.objects.count() == 2


def test_static_files_reference_no_external_host():
    external_url_pattern = re.compile(
        r"""(?:url\(|@import\s|from\s|import\(|fetch\()\s*["'`]?(?:https?:)?//"""
    )
    [static_directory] = real_settings.STATICFILES_DIRS
    sources = [path for path in Path(static_directory).rglob("*") if path.suffix in (".css", ".js")]
    assert sources
    assert not [path for path in sources if external_url_pattern.search(path.read_text())]
