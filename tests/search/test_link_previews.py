import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.commands.journal import create_page


def get_preview(campaign, seat_client, **params):
    return seat_client.get_html(campaign.build_url("dialog", "preview", **params))


@pytest.mark.parametrize("kind", ["page", "character", "scene"])
def test_preview_of_hidden_target_equals_preview_of_missing_target(campaign, kind):
    missing_html = get_preview(campaign, campaign.english, to="The ruin")
    uid = {
        "page": lambda: create_page(campaign.gm, "The ruin", readers="gm"),
        "character": lambda: campaign.create_character("The ruin"),
        "scene": lambda: campaign.gm.run_command("scene.create", title="The ruin").uid,
    }[kind]()

    assert get_preview(campaign, campaign.english, to="The ruin") == missing_html
    assert uid in get_preview(campaign, campaign.gm, to="The ruin")
    url = campaign.build_url("dialog", "preview", uid=uid)
    assert campaign.english.client.get(url).status_code == 404


def test_preview_omits_secret_truths_of_sheet_and_scene(campaign):
    campaign.add_truth(campaign.ysolde_uid, "Owes the captain", secrecy=1)
    campaign.gm.run_command(
        "scene_truth.add", scene=campaign.scene_uid, wording="Paid guide", hidden="on"
    )

    for name, secret in (("Ysolde", "Owes the captain"), ("The high pass", "Paid guide")):
        assert secret in get_preview(campaign, campaign.gm, to=name)
        assert secret not in get_preview(campaign, campaign.french, to=name)


def test_preview_lists_targets_that_share_name(campaign):
    uids = [campaign.ysolde_uid, create_page(campaign.gm, "Ysolde")]

    html = get_preview(campaign, campaign.english, to="ysolde#Bonds")

    buttons = BeautifulSoup(html, "html.parser").select("[data-dialog]")
    assert [button["data-dialog"] for button in buttons] == [
        f"preview?uid={uid}&heading=Bonds" for uid in uids
    ]


@pytest.mark.parametrize("name", ["Ysolde#Old Bonds", "The cellar#old bonds"])
def test_link_reaches_heading_of_character_or_scene_in_page_and_preview(campaign, name):
    for _ in range(2):
        campaign.gm.run_command("chapter.add", character=campaign.ysolde_uid, title="Old bonds")
    campaign.add_truth(campaign.ysolde_uid, "Orrin’s trust")
    scene = campaign.gm.run_command("scene.create", title="The cellar", live="on").uid
    campaign.gm.run_command(
        "scene.edit", scene=scene, title="The cellar", description="## Old bonds"
    )

    url = campaign.english.client.get(campaign.build_url("link", to=name))["Location"]

    path, heading_id = url.split("#")
    assert campaign.english.get_html(path).count(f'id="{heading_id}"') == 1
    preview_html = get_preview(campaign, campaign.english, to=name)
    assert f'href="{url}"' in preview_html
    assert f' id="preview-{heading_id}"' in preview_html


def test_preview_and_palette_query_count_is_independent_of_page_count(campaign):
    create_page(campaign.gm, "The mill")
    query_counts = []
    for page_count in (1, 20):
        for _ in range(page_count):
            create_page(campaign.gm, "Notes")
        with CaptureQueriesContext(connection) as queries:
            get_preview(campaign, campaign.gm, to="The mill")
            campaign.gm.get_html(campaign.build_url("link_names", q="not"))
        query_counts.append(len(queries))

    assert 0 < query_counts[1] <= query_counts[0]
