"""The command and the browser endpoints, with the limits of what they accept."""

import json
import re
import threading
from unittest.mock import patch

import pytest
from django.core.management import CommandError
from django.urls import reverse

from campaigns.models import Campaign, PlaySession
from journal.models import Page
from tests.exports.helpers import SAMPLE_PATH, build_zip, read_zip_members
from tests.exports.test_entry_points import finish_upload, run_management_command, upload_chunk
from tests.importing.helpers import write_files
from tests.support.campaign import CampaignFixture

FILES = {"Saga/index.md": "# The Saga\n\n[[Lost]]", "Saga/log/01.md": "We left."}


def import_zip(tmp_path, data, *arguments, name="notes.zip"):
    (tmp_path / name).write_bytes(data)
    return run_management_command("import", tmp_path / name, *arguments)[0]


def test_command_imports_directory_as_new_campaign_and_prints_report(db, tmp_path):
    root = write_files(tmp_path, FILES) / "Saga"

    stdout, _stderr = run_management_command("import", root, "--as", "session", "log")

    assert re.fullmatch(
        r"Unresolved link: .* \(1\)\n  Saga/index.md: Lost\n1 new page\n1 past session\n"
        r"Campaign: \w+\nGM: \S+\n",
        stdout,
    )
    assert Campaign.objects.get(deleted_at=None).name == "The Saga"


def test_command_updates_campaign_from_directory_then_from_zip_of_its_content(campaign, tmp_path):
    root = write_files(tmp_path, FILES) / "Saga"
    run_management_command("import", root, "--campaign", campaign.uid, "--as", "session", "log")
    data = build_zip({"index.md": "# The Saga\n\nFound", "log/01.md": "We left."})

    stdout = import_zip(tmp_path, data, "--campaign", campaign.uid, name="Saga (1).zip")

    assert stdout == f"1 updated\n1 unchanged\nCampaign: {campaign.uid}\n"
    assert list(Page.objects.values_list("folder", "text")) == [("Saga", "Found")]
    assert PlaySession.objects.count() == 1


def test_command_dry_run_lists_kinds_and_writes_nothing(db, tmp_path):
    stdout = import_zip(tmp_path, build_zip({"Part-1.zip": build_zip(FILES)}), "--dry-run")

    assert stdout == "page    Saga/index.md: The Saga\npage    Saga/log/01.md: 01\n"
    assert not Campaign.objects.exists()


def test_command_reads_utf8_names_of_zip_without_flag(db, tmp_path):
    data = build_zip({"XX.md": "Text"}).replace(b"XX.md", "é.md".encode())

    assert import_zip(tmp_path, data, "--dry-run") == "page    notes/é.md: é\n"


def test_command_imports_unpacked_export(db, tmp_path):
    root = write_files(tmp_path / "export", read_zip_members(SAMPLE_PATH.read_bytes()))

    assert re.fullmatch(r"Campaign: \w+\nGM: \S+\n", run_management_command("import", root)[0])


def test_command_does_not_follow_symbolic_links(db, tmp_path):
    write_files(tmp_path, {"notes/a.md": "In", "outside/b.md": "Out"})
    (tmp_path / "notes/b.md").symlink_to(tmp_path / "outside/b.md")
    (tmp_path / "notes/linked").symlink_to(tmp_path / "outside")

    stdout, _stderr = run_management_command("import", tmp_path / "notes", "--dry-run")

    assert stdout == "page    notes/a.md: a\n"


def test_failed_import_leaves_no_new_campaign(db, tmp_path):
    with (
        patch("journal.saving.create_page", side_effect=OSError(28, "No space left")),
        pytest.raises(CommandError, match="No space left"),
    ):
        import_zip(tmp_path, build_zip(FILES), "--as", "session", "log")

    assert not Campaign.objects.exists()


@pytest.mark.parametrize(
    ("files", "expected_message"),
    [
        ({"../a.md": ""}, "leaves the archive"),
        ({"/etc/a.md": ""}, "leaves the archive"),
        ({"C:\\a.md": ""}, "leaves the archive"),
        ({"d/" * 21 + "a.md": ""}, "limit of 20 folders"),
        ({"a.md": " " * 2_000_000}, "limit of 1 MB, once unpacked"),
        ({f"{number}.md": "" for number in range(4)}, "3 files at most"),
        ({"a.zip": build_zip({"b.zip": build_zip(FILES)})}, "nested 2 deep"),
        ({"a/b.md": "", "a\\b.md": ""}, "is repeated"),
        ({"a.pdf": ""}, "nothing to import"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_zip_past_limit_is_rejected(db, tmp_path, monkeypatch, files, expected_message):
    monkeypatch.setattr("exports.importing.unpacking.MAX_FILE_COUNT", 3)

    with pytest.raises(CommandError, match=expected_message):
        import_zip(tmp_path, build_zip(files), "--limit-mb=1")

    assert not Campaign.objects.exists()


def upload_files(seat_client, files, **fields):
    """Return the final state of the upload's job, or the refusal of its first request."""
    data = "".join(files.values()).encode()
    entries = json.dumps([[path, len(text)] for path, text in files.items()])
    fields |= {"size": len(data), "entries": entries}
    urls = seat_client.client.post(reverse("import_begin"), fields).json()
    if "refusal" in urls:
        return urls
    upload_chunk(seat_client, urls, 0, data)
    return finish_upload(seat_client, urls)


def run_job(seat_client, url, **fields):
    response = seat_client.client.post(url, fields).json()
    for thread in threading.enumerate():
        if thread.name == "import":
            thread.join()
    return (
        seat_client.client.get(response["progress"]).json() if "progress" in response else response
    )


@pytest.mark.django_db(transaction=True)
def test_upload_is_previewed_applied_once_shared_and_undone():
    campaign = CampaignFixture()
    gm = campaign.gm
    preview_url = upload_files(gm, FILES, campaign=campaign.uid)["go"]
    assert "The Saga" in gm.get_html(preview_url)
    assert campaign.english.client.get(preview_url).status_code == 404
    assert "out of date" in run_job(gm, f"{preview_url}apply/", kinds="page")["refusal"]

    states = [run_job(gm, f"{preview_url}apply/", kinds="page skip", folder="Old") for _ in "12"]

    report_url = states[0]["go"]
    assert (states[1], Page.objects.get().folder) == (states[0], "Old")
    assert "Saga/log/01.md" in gm.get_html(report_url)
    assert "Saga/index.md: Lost" in gm.get_html(f"{report_url}?format=text")
    run_job(gm, f"{report_url}share/", job="a", kind="page", is_shared="on")
    assert "The Saga" in campaign.english.get_html(campaign.build_url("journal", folder="Old"))
    run_job(gm, f"{report_url}undo/", job="b")
    assert not Page.objects.exists()


def test_upload_is_refused_before_its_content_is_sent(campaign):
    assert "leaves the archive" in upload_files(campaign.gm, {"../a.md": "A"})["refusal"]
    many_files = {f"{number}.md": "" for number in range(10_001)}
    assert "10000 files at most" in upload_files(campaign.gm, many_files)["refusal"]
    assert "Only the GM" in upload_files(campaign.english, FILES, campaign=campaign.uid)["refusal"]
