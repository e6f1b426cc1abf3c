import pytest
from playwright.sync_api import expect

from tests.commands.journal import create_page
from tests.support.scenes import add_handout, build_image_upload


@pytest.mark.parametrize("phone", [False, True])
def test_long_image_fills_column_width(campaign, open_page, phone):
    upload_size = (540, 6000)
    image_uid = campaign.gm.run_command("page.upload", picture=build_image_upload(upload_size)).uid
    page_uid = create_page(campaign.gm, "The chat", f"![The chat](image:{image_uid})")
    handout_uid = add_handout(campaign, campaign.scene_uid, image=build_image_upload(upload_size))
    campaign.gm.run_command("handout.reveal", handout=handout_uid)
    page = open_page(campaign.gm, phone=phone)

    for url in (
        campaign.build_url("journal_page", page_uid),
        campaign.build_url("chronicle_session", "outside"),
    ):
        page.goto(url)
        image = page.locator("main img")

        expect(image).to_have_js_property("naturalWidth", 540)
        assert image.bounding_box()["width"] > 200
