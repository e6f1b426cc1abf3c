import json
from io import StringIO
from urllib.parse import urlencode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from campaigns.commands import CommandRejectedError, compute_version_token
from sheets.document.limits import MAX_IMPORT_BYTES
from sheets.document.sheet import Worldview
from sheets.models import SheetVersion
from sheets.selectors.characters import get_character, get_sheet, list_own_characters
from tests.commands.sheets import build_image_upload, create_hidden_character
from tests.sheets.strategies import strip_ids
from tests.sheets.test_markdown import SAMPLES_DIRECTORY, get_outline
from tests.support.word_documents import build_docx, build_image, build_list_item, build_paragraph


def list_own_character_names(seat_client):
    return [character.name for character in list_own_characters(seat_client.build_context())]


def test_create_character_uses_starting_chapters(campaign):
    campaign.gm.run_command("campaign.starting_chapters", titles="- Origins\r\n\r\n Bonds ")
    character_uid = campaign.french.run_command("character.create", name="Éloi").uid
    assert get_outline(get_sheet(campaign.french.build_context(), character_uid)) == {
        "Origins": [],
        "Bonds": [],
    }


def test_gm_character_is_hidden_until_shown(campaign):
    ferryman = create_hidden_character(campaign)
    for page in ("sheet", "sheet_history", "sheet_comparison", "sheet_export"):
        assert (
            campaign.gm.client.get(campaign.build_url(page, ferryman["character"])).status_code
            == 200
        )
        assert (
            campaign.english.client.get(campaign.build_url(page, ferryman["character"])).status_code
            == 404
        )
    campaign.gm.run_command("character.show", **ferryman)
    assert "The ferryman" in campaign.english.get_html(campaign.build_url("characters"))


def test_add_truth_requires_owner_or_gm(campaign, wren):
    with pytest.raises(CommandRejectedError, match="jouer ce personnage"):
        campaign.french.run_command("truth.add", **wren.build_fields(wording="A coward"))
    has_edit_form = [
        "truth.add" in seat_client.get_html(campaign.build_url("sheet", wren.uid))
        for seat_client in campaign.members
    ]
    assert has_edit_form == [True, True, False, False]


def test_assign_character_transfers_control_and_secrets(campaign, wren):
    campaign.english.run_command(
        "character.assign", **wren.build_fields(players=[campaign.french.seat_uid])
    )
    assert (
        list_own_character_names(campaign.english),
        list_own_character_names(campaign.french),
    ) == ([], ["Wren"])
    assert wren.get_sheet(campaign.french).find_entry(wren.owner_secret_id)
    assert not wren.get_sheet(campaign.english).find_entry(wren.owner_secret_id)


def test_shared_character_belongs_to_every_player(campaign, wren):
    campaign.gm.run_command("character.create", name="The barge", shared="on")
    assert [list_own_character_names(seat_client) for seat_client in campaign.members] == [
        [],
        ["Wren", "The barge"],
        ["The barge"],
        [],
    ]


def test_assign_character_rejects_spectator(campaign, wren):
    with pytest.raises(CommandRejectedError, match="spectator"):
        campaign.gm.run_command(
            "character.assign", **wren.build_fields(players=[campaign.spectator.seat_uid])
        )


def test_retire_character_can_be_undone(campaign, wren):
    command, fields = campaign.english.run_command("character.retire", **wren.build_fields()).undo
    assert list_own_character_names(campaign.english) == []
    campaign.english.run_command(command, **fields)
    assert list_own_character_names(campaign.english) == ["Wren"]


def test_copy_character_omits_hidden_entries(campaign, wren):
    character_uid = campaign.english.run_command("character.copy", **wren.build_fields()).uid
    copy = get_sheet(campaign.gm.build_context(), character_uid)
    assert strip_ids(copy).chapters == strip_ids(wren.get_sheet(campaign.english)).chapters


def test_set_worldview_resets_unused_and_rejects_invalid_settings(campaign, wren):
    campaign.english.run_command(
        "character.worldview", **wren.build_fields(prism="standard", mode="heroic", scale=3)
    )
    assert get_character(campaign.gm.build_context(), wren.uid).worldview == Worldview()
    with pytest.raises(CommandRejectedError, match="goes up to 3"):
        campaign.english.run_command(
            "character.worldview", **wren.build_fields(prism="theism", mode="heroic", scale=4)
        )
    with pytest.raises(CommandRejectedError, match="Choose among: "):
        campaign.english.run_command("character.worldview", **wren.build_fields(prism="sorcery"))


def test_portrait_requires_visible_sheet_version(campaign):
    ferryman = create_hidden_character(campaign)
    portraits = []
    for _ in range(2):
        campaign.gm.run_command("character.portrait", picture=build_image_upload(), **ferryman)
        portraits.append(get_character(campaign.gm.build_context(), ferryman["character"]).portrait)

    def get_status_codes():
        return [
            campaign.english.client.get(campaign.build_url("image", image_uid)).status_code
            for image_uid in portraits
        ]

    assert get_status_codes() == [404, 404]
    campaign.gm.run_command("character.show", **ferryman)
    assert get_status_codes() == [404, 200]


def test_sheet_version_save_rejects_update(wren):
    with pytest.raises(TypeError):
        SheetVersion.objects.first().save()


def test_export_import_round_trip_preserves_secrets(campaign, wren):
    campaign.gm.run_command("character.portrait", **wren.build_fields(picture=build_image_upload()))
    campaign.gm.run_command(
        "character.worldview",
        **wren.build_fields(prism="logic", mode="heroic", scale=2, lunar="on"),
    )
    text = campaign.gm.get_html(campaign.build_url("sheet_export", wren.uid))
    character_uid = campaign.gm.run_command("character.import", text=text).uid
    assert strip_ids(get_sheet(campaign.gm.build_context(), character_uid)) == strip_ids(
        wren.get_sheet(campaign.gm)
    )


def test_import_ignores_hidden_portrait(campaign):
    ferryman = create_hidden_character(campaign)
    campaign.gm.run_command("character.portrait", picture=build_image_upload(), **ferryman)
    text = campaign.gm.get_html(campaign.build_url("sheet_export", ferryman["character"]))
    character_uid = campaign.english.run_command("character.import", text=text).uid
    assert get_sheet(campaign.english.build_context(), character_uid).portrait == ""


def test_import_overwrite_preserves_ids_secrecy_and_gm_secrets(campaign, wren):
    text, version_token = (
        "- Owes the salt guild\n- Swims",
        compute_version_token(wren.get_sheet(campaign.english)),
    )
    campaign.english.run_command("character.import", into=wren.uid, text=text, seen=version_token)
    sheet = wren.get_sheet(campaign.gm)
    assert (sheet.name, sheet.worldview.prism) == ("Wren", "theism")
    assert (
        sheet.find_entry(wren.owner_secret_id).secrecy,
        sheet.find_entry(wren.gm_secret_id).secrecy,
    ) == (1, 2)
    assert [truth.wording for truth in wren.get_sheet(campaign.french).truths] == ["Swims"]


def test_import_overwrite_rejects_unknown_token_and_previews_removals(campaign, wren):
    campaign.add_truth(wren.uid, "Added meanwhile")
    with pytest.raises(CommandRejectedError, match="has changed too much"):
        campaign.english.run_command(
            "character.import", into=wren.uid, text="- Swims", seen="unknown"
        )
    preview = campaign.english.client.post(
        campaign.build_url("sheet_preview", into=wren.uid), {"text": "- A"}
    )
    assert "Added meanwhile" in preview.text


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [("Quick\nKind", "gives no name"), ("# Wren\n" + "- x\n" * 1001, "at most 1000 truths")],
    ids=["nameless", "too many"],
)
def test_rejected_import_creates_no_character(campaign, text, expected_message):
    with pytest.raises(CommandRejectedError, match=expected_message):
        campaign.english.run_command("character.import", text=text)
    assert list_own_character_names(campaign.english) == []


WORD_SHEET = build_docx(
    build_paragraph("Éloi", style="Title"),
    build_paragraph(build_image()),
    build_paragraph("Gear", style="Heading1"),
    build_list_item("Rope"),
)


@pytest.mark.parametrize("file_name", ["eloi.DOCX", "eloi.txt"])
def test_import_preview_converts_file_to_editable_text(campaign, file_name):
    text_sheet = "# Éloi\n\n## Gear\n\n- Rope\n".encode("cp1252")
    file = SimpleUploadedFile(file_name, text_sheet if "txt" in file_name else WORD_SHEET)
    response = campaign.english.client.post(campaign.build_url("sheet_preview"), {"file": file})
    assert response.context["uploaded_text"] == "# Éloi\n\n## Gear\n\n- Rope\n"
    assert response.context["detected"]["name"] == "Éloi"


def test_import_preview_explains_binary_file(campaign):
    file = SimpleUploadedFile("eloi.txt", b"PK\x03\x04\x14\0")
    assert (
        "Save as"
        in campaign.english.client.post(campaign.build_url("sheet_preview"), {"file": file}).text
    )


def test_import_preview_accepts_url_encoded_non_latin_text_at_size_limit(campaign):
    paragraph = "語" * 10_000 + "\n\n"
    text = (paragraph * 35).encode()[:MAX_IMPORT_BYTES].decode(errors="ignore")
    response = campaign.english.client.post(
        campaign.build_url("sheet_preview"),
        urlencode({"text": text, "name": "語り手"}),
        content_type="application/x-www-form-urlencoded",
    )
    assert "Save this character" in response.text


def test_import_preview_rate_limits_long_text_and_keeps_upload(campaign, settings):
    settings.RATE_SCALE, settings.RATE_LIMITS = 1, settings.RATE_LIMITS | {"upload": "1 per hour"}

    def post_preview(text):
        file = SimpleUploadedFile("wren.md", text.encode())
        return campaign.english.client.post(
            campaign.build_url("sheet_preview"), {"file": file}
        ).text

    long_text = "# Wren\n" + f"- {'Tall ' * 90}\n" * 200
    assert "200 truths found" in post_preview(long_text)
    rate_limited_html = post_preview(long_text)
    assert "a lot at once" in rate_limited_html
    assert long_text in rate_limited_html
    assert "1 truth found" in post_preview("# Wren\n- Tall")


def test_parse_sheet_prints_json_without_database():
    stdout = StringIO()
    call_command("parse_sheet", SAMPLES_DIRECTORY / "chat.txt", stdout=stdout)
    parsed = json.loads(stdout.getvalue())
    assert parsed["name"] == "Petra Voss"
    assert parsed["chapters"][1]["truths"] == ["Knots", "Night rowing", "Lies, when needed"]
    with pytest.raises(CommandError, match=r"missing\.md"):
        call_command("parse_sheet", SAMPLES_DIRECTORY / "missing.md")
