"""A download has everything that its seat can view, or says what it lacks."""

from unittest.mock import Mock

import pytest

from campaigns import worker_pool
from campaigns.models import Image
from tests.archive.session_fixture import SessionFixture, assert_in_order
from tests.exports.helpers import export_files, import_files
from tests.exports.test_renderers import download_book, download_vault
from tests.support.resolution_driver import ResolutionDriver
from tests.support.scenes import add_handout, add_scene_truth, build_image_upload


def delete_image_file(uid):
    image = Image.objects.get(uid=uid)
    image.file.storage.delete(image.file.name)


def play_scene_with_truths(campaign):
    campaign.gm.run_command("session.start")
    scene_uid = campaign.gm.run_command(
        "scene.create", title="The high pass", description="Dusk falls on the cairns.", live="on"
    ).uid
    add_scene_truth(campaign, scene_uid, "The bridge is rotten")
    add_scene_truth(campaign, scene_uid, "The guide was paid", hidden="on")
    add_scene_truth(campaign, "", "The dead stay dead", frame_factor="on")
    add_scene_truth(campaign, "", "The king is a changeling", hidden="on")
    play = ResolutionDriver(campaign, scene=scene_uid, focus="Do we cross?", stakes="The mule")
    play.add_obstacle(1)
    play.throw_and_reveal(4).run_command(campaign.gm, "resolution.settle")


@pytest.mark.parametrize("download", [download_book, download_vault])
def test_download_has_stakes_and_truths_visible_to_seat(campaign, download):
    play_scene_with_truths(campaign)

    for seat_client in (campaign.gm, campaign.english, campaign.spectator):
        content = str(download(campaign, seat_client))

        for text in ("The mule", "The bridge is rotten", "The dead stay dead"):
            assert text in content
        for secret in ("The guide was paid", "The king is a changeling"):
            assert (secret in content) == (seat_client is campaign.gm)


def test_book_lists_scene_truths_under_their_scene(campaign):
    play_scene_with_truths(campaign)

    book = download_book(campaign, campaign.english)

    assert assert_in_order(book, "Dusk falls", "is rotten", "The mule", 'id="world"', "stay dead")


def test_missing_image_file_is_skipped_in_book_and_vault(campaign):
    portrait_uid = SessionFixture(campaign).portrait
    assert "<img" in download_book(campaign, campaign.english)
    assert portrait_uid in str(download_vault(campaign, campaign.english))

    delete_image_file(portrait_uid)

    assert "<img" not in download_book(campaign, campaign.english)
    assert portrait_uid not in str(download_vault(campaign, campaign.english))
    assert campaign.gm.client.get(campaign.build_url("image", portrait_uid)).status_code == 404


def test_download_reports_exception_to_progress_endpoint(campaign, monkeypatch):
    monkeypatch.setattr("zipfile.ZipFile.open", Mock(side_effect=OSError("No space left")))

    with pytest.raises(OSError, match="No space left"):
        campaign.gm.client.get(campaign.build_url("download_archive", job="a"))

    assert "download failed" in campaign.gm.client.get("/progress/a/").json()["refusal"]


def test_download_asks_to_retry_when_lane_is_full(campaign, settings, monkeypatch):
    settings.RUN_JOBS_INLINE = False
    full_executor = worker_pool.LaneExecutor(worker_pool.LaneLimits(1, 0, 1))
    monkeypatch.setitem(worker_pool._executors_by_lane, worker_pool.Lane.LONG, full_executor)

    assert campaign.gm.client.get(campaign.build_url("download_book", job="a")).status_code == 429
    assert "too busy" in campaign.gm.client.get("/progress/a/").json()["refusal"]


def test_download_reports_denied_access_to_progress_endpoint(campaign):
    client = campaign.outsider.client

    assert client.get(campaign.build_url("download_book", job="a")).status_code == 404
    assert "download failed" in client.get("/progress/a/").json()["refusal"]


@pytest.mark.parametrize("page_name", ["settings", "export"])
def test_page_tells_gm_what_export_omits(campaign, page_name):
    html = campaign.gm.get_html(campaign.build_url(page_name))

    assert assert_in_order(html, "leaves out whispers", "regard export")


def test_chronicle_links_player_to_export_page(campaign):
    html = campaign.english.get_html(campaign.build_url("chronicle"))

    assert f'href="{campaign.build_url("export")}"' in html


def test_import_accepts_long_image(campaign):
    add_handout(campaign, campaign.scene_uid, image=build_image_upload((200, 12_000)))

    imported_uid = import_files(export_files(campaign.uid))

    assert Image.objects.get(campaign__uid=imported_uid).height == 12_000
