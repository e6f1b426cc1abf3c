"""The export and import management commands, and the browser upload endpoints."""

import io
import re
import threading
from unittest.mock import patch

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connections
from django.test import Client
from django.urls import reverse

from accounts.models import User
from campaigns.models import Campaign
from exports import jobs
from exports.exporter import export_campaign
from tests.exports.helpers import SAMPLE_PATH, export_files, read_table, read_zip_members
from tests.exports.test_renderers import download_book, download_vault
from tests.invariants.crawler import get_response_content
from tests.support.campaign import CampaignFixture
from tests.support.users import SeatClient


def run_management_command(command, *arguments):
    stdout, stderr = io.StringIO(), io.StringIO()
    with patch(f"exports.management.commands.{command}.call_command"):
        call_command(command, *map(str, arguments), stdout=stdout, stderr=stderr)
    return stdout.getvalue(), stderr.getvalue()


def test_export_and_import_commands_round_trip_and_print_gm_link(full_campaign, tmp_path):
    run_management_command("export", full_campaign.uid, path := tmp_path / "salt.zip")
    stdout, stderr = run_management_command("import", path)

    campaign_uid, link = re.fullmatch(r"Campaign: (\w+)\nGM: (\S+)\n", stdout).groups()
    assert (read_zip_members(path.read_bytes()), stderr) == (export_files(campaign_uid), "")
    client = Client()
    client.post(link)
    assert client.get(reverse("desk", args=[campaign_uid])).status_code == 200


def test_export_command_overwrites_only_exports(campaign, tmp_path):
    path = tmp_path / "salt.zip"
    (
        run_management_command("export", campaign.uid, path),
        run_management_command("export", campaign.uid, path),
    )
    path.write_text("Something else")
    with pytest.raises(CommandError, match="is not an export"):
        run_management_command("export", campaign.uid, path)
    assert path.read_text() == "Something else"


def test_import_command_prints_progress(db, monkeypatch):
    monkeypatch.setattr("exports.progress.PRINT_INTERVAL_SECONDS", -1)
    percentages = list(
        map(int, re.findall(r"Importing: (\d+)%", run_management_command("import", SAMPLE_PATH)[1]))
    )
    assert percentages == sorted(percentages)
    assert (percentages[0], percentages[-1]) == (0, 100)


def test_export_and_import_commands_report_errors(campaign, tmp_path):
    for arguments, expected_message in {
        ("export", "nosuch", tmp_path / "a.zip"): "No campaign has the id 'nosuch'",
        ("export", campaign.uid, tmp_path / "no" / "a.zip"): "Cannot write",
        ("import", tmp_path / "a.zip"): "No such file",
        ("import", SAMPLE_PATH, "--limit-mb=0"): "past the limit of 0 MB. Nothing was imported",
    }.items():
        with pytest.raises(CommandError, match=expected_message):
            run_management_command(*arguments)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.django_db(transaction=True)
def test_export_reads_consistent_snapshot_without_blocking_writes():
    campaign, data = CampaignFixture(), io.BytesIO()
    campaign.gm.run_command("post.write", text="Before")

    def write_post():
        campaign.gm.run_command("post.write", text="During")
        connections.close_all()

    def on_progress(fraction):
        if fraction == 0:
            (writer_thread := threading.Thread(target=write_post)).start()
            writer_thread.join()

    export_campaign(campaign.uid, data, None, on_progress)

    assert [line["text"] for line in read_table(read_zip_members(data.getvalue()), "events")] == [
        "Before"
    ]
    assert len(read_table(export_files(campaign.uid), "events")) == 2


def start_upload(seat_client, size):
    return seat_client.client.post(reverse("import_begin"), {"size": size})


def upload_chunk(seat_client, job_urls, offset, data):
    chunk = SimpleUploadedFile("blob", data)
    return seat_client.client.post(job_urls["chunk"], {"offset": offset, "chunk": chunk})


def finish_upload(seat_client, job_urls):
    assert seat_client.client.post(job_urls["finish"]).json() == {}
    for thread in threading.enumerate():
        if thread.name == "import":
            thread.join()
    return seat_client.client.get(job_urls["progress"]).json()


@pytest.mark.django_db(transaction=True)
def test_upload_with_duplicate_chunks_creates_one_campaign():
    seat_client, data = SeatClient("Ines"), SAMPLE_PATH.read_bytes()
    job_urls = start_upload(seat_client, len(data)).json()
    for offset in sorted([*range(0, len(data), 4000)] * 2):
        assert (
            upload_chunk(seat_client, job_urls, offset, data[offset : offset + 4000]).status_code
            == 200
        )

    final_state = finish_upload(seat_client, job_urls)

    assert finish_upload(seat_client, job_urls) == final_state
    assert final_state["go"] == reverse("people", args=[Campaign.objects.get().uid])
    desk_url = reverse("desk", args=[Campaign.objects.get().uid])
    assert seat_client.client.get(desk_url).status_code == 200
    assert not list(jobs.get_job_directory().glob("*/upload.complete"))


def test_upload_reports_error_for_corrupt_file(db):
    seat_client = SeatClient("Ines")
    job_urls = start_upload(seat_client, 3).json()
    upload_chunk(seat_client, job_urls, 0, b"PK\3")
    assert "cut off" in finish_upload(seat_client, job_urls)["refusal"]


def test_upload_enforces_size_offset_and_ownership(db):
    seat_client, limit = SeatClient("Ines"), 500 * 1024 * 1024
    assert "past the limit of 500 MB" in start_upload(seat_client, limit + 1).json()["refusal"]
    job_urls = start_upload(seat_client, limit).json()

    assert "past the limit" in upload_chunk(seat_client, job_urls, limit, b"x").json()["refusal"]
    assert "lost on the way" in upload_chunk(seat_client, job_urls, 1, b"x").json()["refusal"]
    assert upload_chunk(SeatClient("Otto"), job_urls, 0, b"x").status_code == 404
    start_upload(seat_client, 1)
    assert upload_chunk(seat_client, job_urls, 0, b"x").status_code == 404


def test_upload_is_rate_limited_and_rejects_guests(db, settings):
    settings.RATE_SCALE, settings.RATE_LIMITS = 1, settings.RATE_LIMITS | {"campaign": "1 per day"}
    seat_client, guest = SeatClient("Ines"), SeatClient("Gus")
    User.objects.filter(pk=guest.user.pk).update(is_guest=True)

    assert [
        start_upload(uploader, 1).status_code for uploader in (seat_client, seat_client, guest)
    ] == [200, 422, 422]


def test_job_progress_reports_error_after_timeout(db, monkeypatch):
    seat_client = SeatClient("Ines")
    jobs.TransferJob(seat_client.user.pk, "dead").write_state(share=0.5)
    assert seat_client.client.get("/progress/dead/").json() == {"share": 0.5}

    monkeypatch.setattr("exports.views.exports.JOB_TIMEOUT_SECONDS", -1)

    assert "stopped" in seat_client.client.get("/progress/dead/").json()["refusal"]


def test_job_names_that_differ_in_case_have_separate_state(db):
    jobs.TransferJob(1, "AbC").write_state(share=0.5)

    assert jobs.TransferJob(1, "abc").read_state() is None
    assert jobs.TransferJob(1, "AbC").read_state() == {"share": 0.5}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("download", [download_book, download_vault])
def test_download_ignores_commands_committed_while_it_is_written(download, monkeypatch):
    campaign = CampaignFixture()
    character_uid = campaign.create_character("Morvane")
    campaign.gm.run_command("character.show", character=character_uid)

    def hide_and_edit_character():
        campaign.gm.run_command("character.hide", character=character_uid)
        campaign.add_truth(character_uid, "Betrays the crown")
        connections.close_all()

    def run_concurrent_commands(_job, _fraction):
        thread = threading.Thread(target=hide_and_edit_character)
        thread.start()
        thread.join()

    monkeypatch.setattr(jobs.TransferJob, "report_progress", run_concurrent_commands)

    content = str(download(campaign, campaign.english))

    assert ("Morvane" in content, "Betrays the crown" in content) == (True, False)
    assert "Betrays the crown" in campaign.gm.get_html(campaign.build_url("sheet", character_uid))


@pytest.mark.parametrize(
    ("url_name", "path", "released_path"),
    [
        ("export", "export/", "take-away/"),
        ("download_book", "export/book/", "take-away/book/"),
        ("statistics", "chronicle/statistics/", "chronicle/look-back/"),
    ],
)
def test_renamed_page_answers_at_released_url(campaign, url_name, path, released_path):
    table_url = campaign.build_url("table")

    response = campaign.english.client.get(table_url + released_path)

    assert response.status_code == 200
    assert get_response_content(response)
    assert campaign.build_url(url_name) == table_url + path
