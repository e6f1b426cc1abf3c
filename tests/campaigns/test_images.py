"""Only referenced images count toward a campaign's quota."""

from datetime import timedelta

import pytest
from django.utils import timezone

from campaigns.commands import CommandRejectedError
from campaigns.models import Image
from campaigns.transactions import lock_campaign
from tests.support.scenes import add_handout, build_image_upload


def set_scene_image(campaign, scene_uid, **fields):
    campaign.gm.run_command("scene.edit", scene=scene_uid, title="The bridge", **fields)


def test_replacing_or_removing_image_frees_quota(campaign, settings):
    set_scene_image(campaign, campaign.scene_uid, image=build_image_upload())
    first_image = Image.objects.get()
    settings.CAMPAIGN_QUOTA_MB = 1.5 * first_image.size / 1024**2

    set_scene_image(campaign, campaign.scene_uid, image=build_image_upload())
    assert not first_image.file.storage.exists(first_image.file.name)
    with pytest.raises(CommandRejectedError, match="images"):
        add_handout(campaign, campaign.scene_uid, image=build_image_upload())

    set_scene_image(campaign, campaign.scene_uid, remove_image="on")
    campaign.gm.run_command(
        "handout.remove",
        handout=add_handout(campaign, campaign.scene_uid, image=build_image_upload()),
    )
    assert not Image.objects.exists()


def test_image_is_kept_while_scene_copy_references_it(campaign):
    set_scene_image(campaign, campaign.scene_uid, image=build_image_upload())
    campaign.gm.run_command("scene.copy", scene=campaign.scene_uid)
    set_scene_image(campaign, campaign.scene_uid, remove_image="on")

    assert Image.objects.count() == 1


def test_unreferenced_upload_is_deleted_after_30_days(campaign):
    unreferenced_uid = campaign.english.run_command("page.upload", picture=build_image_upload()).uid
    campaign.english.run_command(
        "character.portrait", character=campaign.ysolde_uid, picture=build_image_upload()
    )
    campaign.english.run_command(
        "character.portrait", character=campaign.ysolde_uid, picture=build_image_upload()
    )
    with lock_campaign(campaign.uid):
        Image.objects.update(created_at=timezone.now() - timedelta(days=31))
    campaign.english.run_command("page.upload", picture=build_image_upload())
    campaign.english.run_command("page.upload", picture=build_image_upload())

    assert not Image.objects.filter(uid=unreferenced_uid).exists()
    assert Image.objects.count() == 4
