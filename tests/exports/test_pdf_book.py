import io
import re
import zipfile
from pathlib import Path

import pytest
import typst
from django.core.management import CommandError

from campaigns.worker_pool import LaneFullError
from exports import jobs
from exports.renderers import pdf as pdf_package
from tests.archive.session_fixture import SECRET_MARKER, SessionFixture
from tests.commands.journal import create_page
from tests.commands.maps_and_dates import add_pin, create_map
from tests.exports.test_entry_points import run_management_command
from tests.support.pdf import extract_pdf_text, read_pdf, remove_breaks

TYPST_MARKUP = [
    '#read("book.json")',
    '#import "@preview/x:0.1.0"',
    "$x^2$ @label <label> = ]",
    '") #panic("',
    "// comment /* block",
]
MARKDOWN_BY_WORD = {
    "heading": "# heading\n\n# heading\n\n[up](#heading) [nowhere](#absent) [empty]()",
    "cell": "| a | b |\n|--:|---|\n| cell | |\n\n| only |\n|---|",
    "numbered": "999999999. numbered\n\n- [x] done\n-",
    "fenced": "```\nfenced\n```",
    "callout": "> [!warning]- Title\n> callout",
    "noted": "One[^a], two[^a], three[^b].\n\n[^a]: noted[^a][^c]\n[^b]:\n[^c]: inner",
    "embedded": "![[Page 0]]\n\nembedded %%comment%%",
    "unreferenced": "[^z]: unreferenced",
    "deepquote": "> " * 18 + "deepquote",
    "deepcell": "\n".join("> " * 17 + row for row in ("| deepcell |", "|---|", "| b |")),
    "deepitem": "- " * 9 + "deepitem",
    "deepemphasis": "*a **b " * 40 + "deepemphasis" + "** c*" * 40,
    "w" * 300: "w" * 300,
    "longurl": f"[longurl](https://example.test/{'a' * 9000})",
    "lastline": "> [!note]\n" + "> line\n" * 90 + "> lastline",
}


def download_pdf(campaign, seat_client):
    response = seat_client.client.get(campaign.build_url("download_pdf"))
    assert response["Content-Type"] == "application/pdf"
    return read_pdf(b"".join(response))


def list_link_annotations(page):
    return [annotation.get_object() for annotation in page.get("/Annots", ())]


def test_pdf_has_only_what_its_viewer_can_read(campaign):
    SessionFixture(campaign)
    assert "XYZZY backstage" in extract_pdf_text(download_pdf(campaign, campaign.gm))
    text = remove_breaks(extract_pdf_text(download_pdf(campaign, campaign.spectator)))
    assert "Dowecross?" in text
    assert SECRET_MARKER not in text


def test_pdf_download_removes_its_temporary_directory(campaign):
    initial_paths = set(jobs.get_job_directory().iterdir())
    download_pdf(campaign, campaign.gm)
    new_paths = set(jobs.get_job_directory().iterdir()) - initial_paths
    assert not [path for path in new_paths if path.is_dir()]


def test_pdf_uses_system_font_for_character_that_its_own_fonts_lack(campaign):
    if "DejaVu Sans" not in typst.Fonts(include_embedded_fonts=False).families():
        pytest.skip("Requires the system font DejaVu Sans, which has Tifinagh.")
    create_page(campaign.gm, text="\N{TIFINAGH LETTER YAZ}")
    fonts = download_pdf(campaign, campaign.gm).pages[-1]["/Resources"]["/Font"].values()
    assert [font["/BaseFont"] for font in fonts if "Libertinus" not in font["/BaseFont"]]


def test_pdf_contents_give_page_numbers_in_the_viewers_language(campaign):
    SessionFixture(campaign)
    pdf = download_pdf(campaign, campaign.french)
    contents = remove_breaks(pdf.pages[1].extract_text())
    assert "The Salt Road" in pdf.pages[0].extract_text()
    assert (pdf.root_object["/Lang"], contents[:8]) == ("fr", "Sommaire")
    chapters = [item for item in pdf.outline[1:] if not isinstance(item, list)]
    assert [chapter.title for chapter in chapters][:1] == ["The crossing"]
    for chapter in chapters:
        page_number = pdf.get_destination_page_number(chapter) + 1
        assert re.search(rf"{remove_breaks(chapter.title)}\.+\W*{page_number}", contents)


def test_pdf_prints_typst_markup_and_unusual_markdown_as_text(campaign):
    for markup in TYPST_MARKUP:
        create_page(campaign.gm, markup, markup)
    for index, text in enumerate(MARKDOWN_BY_WORD.values()):
        create_page(campaign.gm, f"Page {index}", text)
    text = remove_breaks(extract_pdf_text(download_pdf(campaign, campaign.gm)))
    # In the contents, as a title, and as a text.
    assert [text.count(remove_breaks(markup)) for markup in TYPST_MARKUP] == [3] * len(TYPST_MARKUP)
    assert [word for word in (*MARKDOWN_BY_WORD, "inner") if word not in text] == []


def test_pdf_layout_neither_evaluates_strings_nor_imports_packages():
    sources = list(Path(pdf_package.__file__).parent.glob("layout/*.typ"))
    assert sources
    assert not [path for path in sources if re.search(r'eval\(|"@', path.read_text("utf-8"))]


def test_pdf_map_pin_and_legend_link_to_the_targets_page(campaign):
    map_fields = create_map(campaign.gm)
    create_page(campaign.gm, "Filler", "Rain.\n\n" * 60)
    add_pin(campaign.gm, map_fields, create_page(campaign.gm, "The ford", "Shallow water."))
    pdf = download_pdf(campaign, campaign.english)
    [map_page] = [page for page in pdf.pages if page.images]
    destinations = [link["/Dest"] for link in list_link_annotations(map_page)]
    assert len(destinations) >= 2
    for destination in destinations:
        [target_page] = [page for page in pdf.pages if page.indirect_reference == destination[0]]
        assert "Shallow water." in target_page.extract_text()


def test_long_book_is_a_zip_of_volumes_with_every_entry(campaign, monkeypatch):
    SessionFixture(campaign)
    create_page(campaign.gm, "The ford", "Past [[The pass]].")
    monkeypatch.setattr("exports.renderers.pdf.volumes.VOLUME_SIZE", 3000)
    response = campaign.gm.client.get(campaign.build_url("download_pdf"))
    assert "The Salt Road.pdf.zip" in response["Content-Disposition"]
    with zipfile.ZipFile(io.BytesIO(b"".join(response))) as archive:
        texts = [extract_pdf_text(read_pdf(archive.read(name))) for name in archive.namelist()]
    assert len(texts) > 1
    assert f"Volume2of{len(texts)}" in remove_breaks(texts[1])
    assert ["Do we cross?" in text for text in texts].count(True) == 1
    assert "The ford" in texts[-1]


def test_pdf_download_is_refused_when_the_lane_is_full(campaign, monkeypatch):
    def reject_job(*_arguments):
        raise LaneFullError

    monkeypatch.setattr("exports.renderers.pdf.writer.submit_job", reject_job)
    assert campaign.gm.client.get(campaign.build_url("download_pdf", job="a")).status_code == 429
    assert "too busy" in jobs.TransferJob(campaign.gm.user.pk, "a").read_state()["refusal"]


def test_export_command_writes_a_seats_pdf_and_overwrites_nothing(campaign, tmp_path):
    create_page(campaign.gm, "The lair", readers="gm")
    path = tmp_path / "salt.pdf"
    with pytest.raises(CommandError, match="exactly one of"):
        run_management_command("export", campaign.uid, path, "--seat=Nobody")
    run_management_command("export", campaign.uid, gm_path := tmp_path / "gm.pdf")
    stdout, _stderr = run_management_command(
        "export", campaign.uid, path, "--seat=edith", "--language=fr"
    )
    text = extract_pdf_text(read_pdf(path.read_bytes()))
    assert stdout == f"Exported to {path}\n"
    assert "The lair" in extract_pdf_text(read_pdf(gm_path.read_bytes()))
    assert ("Sommaire" in text, "The lair" in text) == (True, False)
    with pytest.raises(CommandError, match="exists"):
        run_management_command("export", campaign.uid, path)


def test_pdf_typesets_a_campaign_with_every_model(full_campaign):
    text = extract_pdf_text(download_pdf(full_campaign, full_campaign.gm))
    assert [word for word in ("Do we cross?", "GM-date", "GM-villain") if word not in text] == []
