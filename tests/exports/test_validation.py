"""Each invalid file is rejected with a message that names the cause, and nothing is written."""

import io
import zipfile

import PIL.Image
import pytest
from django.db import connection

from campaigns.commands import CommandRejectedError
from campaigns.models import Campaign
from exports.format import RECORD_CLASSES
from journal.models import Page
from tests.exports.helpers import (
    build_zip,
    import_files,
    list_upload_paths,
    read_table,
    replace_table,
    update_record,
)

UNKNOWN_UID = "zzzzzzzzzz"
SEATS_PATH = "tables/seats.jsonl"


def remove_member(files, name):
    return {key: content for key, content in files.items() if key != name}


def get_first_image_path(files):
    return f"images/{read_table(files, 'images')[0]['uid']}.webp"


def encode_image(size, image_format):
    PIL.Image.new("RGB", size).save(data := io.BytesIO(), image_format)
    return data.getvalue()


def update_sheet_document(files, **changes):
    document = read_table(files, "sheet_versions")[0]["document"]
    return update_record(files, "sheet_versions", document=document | changes)


def update_roll_state(files, mutate):
    state = read_table(files, "rolls")[-1]["state"]
    mutate(state)
    return update_record(files, "rolls", -1, state=state)


def build_zip_with_bad_checksum(files):
    return build_zip(files, zipfile.ZIP_STORED).replace(b"Greta", b"Gerta", 1)


CORRUPTIONS_BY_MESSAGE = {
    "cut off, damaged or not a ZIP": [
        lambda files: build_zip(files)[:-40],
        lambda files: build_zip(files)[:2000],
        lambda files: b"",
        lambda files: b"Dear GM,",
        build_zip_with_bad_checksum,
    ],
    "seats.jsonl, line 4: It is cut off": [
        lambda files: files | {SEATS_PATH: files[SEATS_PATH][:-20]}
    ],
    "not JSON in UTF-8": [
        lambda files: files | {SEATS_PATH: files[SEATS_PATH].decode().encode("latin-1")}
    ],
    "format 3, which is newer": [lambda files: {"manifest.json": b'{"format": 3, "moons": 3}'}],
    "no manifest.json": [lambda files: remove_member(files, "manifest.json")],
    "several exports": [lambda files: files | {"other/manifest.json": files["manifest.json"]}],
    "tables/bets.jsonl is missing": [lambda files: remove_member(files, "tables/bets.jsonl")],
    "webp is missing": [lambda files: remove_member(files, get_first_image_path(files))],
    "Zip it again with Deflate": [lambda files: build_zip(files, zipfile.ZIP_LZMA)],
    f"“{UNKNOWN_UID}” is dangling": [
        lambda files: update_record(files, "bets", seat=UNKNOWN_UID),
        lambda files: update_record(files, "events", scene=UNKNOWN_UID),
        lambda files: update_record(files, "events", audience=f"@gm {UNKNOWN_UID}"),
        lambda files: update_record(files, "characters", players=[UNKNOWN_UID]),
        lambda files: update_record(files, "published", subject=UNKNOWN_UID),
        lambda files: update_sheet_document(files, portrait=UNKNOWN_UID),
    ],
    "has no such contribution": [
        lambda files: update_record(
            files, "bets", contribution=read_table(files, "contributions")[-1]["uid"]
        )
    ],
    "is repeated": [
        lambda files: replace_table(files, "events", read_table(files, "events") * 2),
        lambda files: update_record(files, "sessions", 1, number=1),
        lambda files: update_sheet_document(files, chapters=[{"id": "a"}, {"id": "a"}]),
        lambda files: files | {"./manifest.json": b""},
    ],
    "“voodoo” is an unknown Worldview": [
        lambda files: update_record(files, "characters", worldview={"prism": "voodoo"}),
        lambda files: update_record(files, "scenes", place_prism="voodoo"),
        lambda files: update_record(files, "rules", worldviews=["voodoo"]),
        lambda files: update_record(files, "contributions", override={"prism": "voodoo"}),
        lambda files: update_sheet_document(files, worldview={"prism": "voodoo"}),
    ],
    "rolls.jsonl, line 3: .*voodoo": [
        lambda files: update_roll_state(
            files, lambda state: state["balance"]["left"][0]["reading"].update(prism="voodoo")
        )
    ],
    "leaves the archive": [
        lambda files, path=path: files | {path: b""}
        for path in ("../note", "/note", "images/../../note", "..\\note", "C:note")
    ],
    "not a whole WebP image": [
        lambda files: files | {get_first_image_path(files): b"<svg onload=alert(1)>"},
        lambda files: files | {get_first_image_path(files): encode_image((8, 8), "PNG")},
        lambda files: (
            files | {get_first_image_path(files): files[get_first_image_path(files)][:-12]}
        ),
    ],
    "more pixels than": [
        lambda files: files | {get_first_image_path(files): encode_image((4300, 4200), "WEBP")}
    ],
    "NUL": [
        lambda files: update_record(files, "events", text="a\0"),
        lambda files: update_sheet_document(files, voice="\\\0"),
    ],
    "“gauge” cannot be NaN": [lambda files: update_record(files, "rules", gauge=float("nan"))],
    "colour” is an unknown key": [
        lambda files: update_record(files, "seats", colour="red"),
        lambda files: update_record(files, "events", params={"colour": "red"}),
        lambda files: update_sheet_document(files, colour="red"),
        lambda files: update_roll_state(
            files, lambda state: state["steps"][0].update(colour="red")
        ),
    ],
    "“uid” cannot be": [
        lambda files, uid=uid: update_record(files, "events", uid=uid)
        for uid in ('"><b>', "a/b", "", f"{UNKNOWN_UID}\n")
    ],
    "“name” cannot be": [lambda files: update_record(files, "seats", name="n" * 61)],
    "unknown kind of entry": [lambda files: update_record(files, "events", kind="roll.faces")],
    "“params.dice” is missing": [lambda files: update_record(files, "events", kind="roll.quick")],
    "do not fit its dice": [
        lambda files: update_roll_state(
            files, lambda state: state["steps"][0].update(faces=[7, 1])
        ),
        lambda files: update_roll_state(
            files, lambda state: state["steps"][0].update(key=UNKNOWN_UID)
        ),
        lambda files: update_roll_state(files, lambda state: state["steps"].reverse()),
    ],
    "prisms.jsonl, line 1": [
        lambda files: update_record(
            files, "prisms", definition={"name": "X", "add_faces": [1, 2, 3, 4, 5, 6]}
        )
    ],
    "no GM’s seat": [lambda files: update_record(files, "seats", role="player")],
    "no roll gives it a verdict": [lambda files: replace_table(files, "rolls", [])],
    "has no version for its readers": [
        lambda files: replace_table(replace_table(files, "page_versions", []), "page_images", [])
    ],
}


def assert_import_rejected(files, expected_message):
    uploads_before = list_upload_paths()
    with pytest.raises(CommandRejectedError, match=expected_message):
        import_files(files)
    assert not Campaign.objects.exists()
    assert list_upload_paths() == uploads_before


@pytest.mark.parametrize(
    ("expected_message", "corrupt"),
    [
        (expected_message, corrupt)
        for expected_message, corruptions in CORRUPTIONS_BY_MESSAGE.items()
        for corrupt in corruptions
    ],
)
def test_import_rejects_invalid_file_with_specific_message(sample_files, expected_message, corrupt):
    assert_import_rejected(corrupt(sample_files), expected_message)


def test_import_rejects_archive_over_uncompressed_size_limit(db):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("manifest.json", "{}")
        archive.infolist()[0].file_size = 501 * 1024 * 1024
    assert_import_rejected(data.getvalue(), "unpacks past the limit of 500 MB")


def test_import_rejects_images_over_quota(sample_files, settings):
    settings.CAMPAIGN_QUOTA_MB = 1
    assert_import_rejected(
        sample_files | {get_first_image_path(sample_files): bytes(1024 * 1024)}, "quota of 1 MB"
    )


def test_import_preserves_literal_nul_escape_text(sample_files):
    campaign_uid = import_files(update_record(sample_files, "pages", text="\\u0000 NaN"))
    assert Page.objects.filter(campaign__uid=campaign_uid).earliest("pk").text == "\\u0000 NaN"


def test_import_removes_rows_and_files_after_write_failure(sample_files):
    uploads_before = list_upload_paths()

    def simulate_full_disk(execute, sql, *args):
        if sql.startswith(f'INSERT INTO "{Page._meta.db_table}"'):
            raise OSError
        return execute(sql, *args)

    with connection.execute_wrapper(simulate_full_disk), pytest.raises(OSError):  # noqa: PT011
        import_files(sample_files)

    assert not any(record_class.orm_model.objects.exists() for record_class in RECORD_CLASSES)
    assert list_upload_paths() == uploads_before
