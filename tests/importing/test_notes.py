"""What Markdown notes become: titles, folders, links, images and markup."""

import base64
import re

import pytest

from exports.importing.markup import convert_markup
from exports.importing.readers.csv_table import read_csv_table
from exports.importing.readers.markdown import read_markdown
from journal.models import Page
from journal.selectors.link_targets import resolve_link_name
from tests.importing.helpers import build_png, get_page, import_notes, list_findings
from tests.support.word_documents import build_docx, build_image, build_paragraph

NOTION_ID, OTHER_NOTION_ID = "a1" * 16, "b2" * 16


def get_masked_text(campaign, title):
    return re.sub(r"image:\w+", "image:X", get_page(campaign, title).text)


def test_obsidian_vault_keeps_folders_metadata_links_and_images(campaign):
    run = import_notes(
        campaign,
        {
            "Places/Old Mill.md": "---\naliases: [The Mill]\ntags: '#Ruin, river'\nowner: [[Oda]]\n"
            "cssclasses: wide\n---\n# Old Mill\nWet. ^wet\n## The cellar\nDark. ^dark",
            "People/Oda.md": "[[old mill#The cellar|below]] [[The Mill]] [[Old Mill#^dark]]\n\n"
            "![[Old Mill#The cellar]]\n\n![[map.png|300]] `[[code]]` [[Nobody]] [[Old Mill#Attic]]",
            "files/map.png": build_png(),
            "files/unused.png": build_png("red"),
            "files/song.mp3": b"ID3",
            ".obsidian/notes.md": "Ignored",
            "__MACOSX/Oda.md": "Ignored",
        },
    )

    mill = get_page(campaign, "Old Mill")
    assert (mill.folder, mill.tags, mill.aliases) == ("Places", ["ruin", "river"], ["The Mill"])
    assert mill.text == "- **owner**: [[Oda]]\n\nWet.\n## The cellar\nDark."
    assert get_masked_text(campaign, "Oda") == (
        "[[Old Mill#The cellar|below]] [[Old Mill|The Mill]] [[Old Mill#The cellar|Old Mill]]\n\n"
        "![[Old Mill#The cellar]]\n\n![](image:X) `[[code]]` [[Nobody]] [[Old Mill|Old Mill#Attic]]"
    )
    assert Page.objects.count() == 2
    assert list_findings(run) == [
        ("unsupported", "files/song.mp3", ""),
        ("unused_image", "files/unused.png", ""),
        ("missing_file", "People/Oda.md", "Nobody"),
        ("missing_heading", "People/Oda.md", "Old Mill#Attic"),
    ]


def test_docusaurus_site_resolves_directory_links_anchors_and_static_images(campaign):
    run = import_notes(
        campaign,
        {
            "docs/saga/index.md": '---\ntitle: "The Saga"\nsidebar_position: 1\n---\n'
            "[First **night**](01) [Lore](lore/#gods) [(1)](#note1) [Later](02)\n"
            '# Notes\n<a id="note1"></a>(1) Invented.',
            "docs/saga/01/index.md": '[Back](..) <img src="/img/caf%C3%A9.png" width="10%">',
            "docs/saga/03-lore.mdx": "import Tabs from '@theme/Tabs';\n\n## The gods {#gods}\n"
            "[Up](../01/index.md) [![Map](../../static/img/café.png)](https://example.org/a)",
            "static/img/cafe\u0301.png": build_png(),
        },
    )

    assert get_page(campaign, "The Saga").text == (
        "[[01|First night]] [[03-lore#The gods|Lore]] [[#Notes|(1)]] Later\n# Notes\n(1) Invented."
    )
    assert get_masked_text(campaign, "01") == "[[The Saga|Back]] ![](image:X)"
    assert get_masked_text(campaign, "03-lore") == (
        "## The gods\n[[01|Up]] ![Map](image:X) [https://example.org/a](https://example.org/a)"
    )
    assert set(Page.objects.values_list("folder", flat=True)) == {""}
    assert list_findings(run) == [("missing_file", "docs/saga/index.md", "02")]


def test_notion_export_drops_ids_and_reads_databases(campaign):
    import_notes(
        campaign,
        {
            f"Who is wh {NOTION_ID}.md": "# Who is who?\n\n"
            f"[Oda](Who%20is%20wh%20{NOTION_ID}/Oda%20(miller)%20{OTHER_NOTION_ID}.md)",
            f"Who is wh {NOTION_ID}/Oda (miller) {OTHER_NOTION_ID}.md": "# Oda (miller)\n\n"
            f"<aside>\nRich\n</aside>\n[All](https://www.notion.so/Who-{NOTION_ID}?pvs=21)",
            f"Boats {'c3' * 16}.csv": 'Name,Crew\nHeron,"Oda, Tam"\n',
        },
    )

    assert get_page(campaign, "Who is who?").text == "[[Oda (miller)|Oda]]"
    oda = get_page(campaign, "Oda (miller)")
    assert (oda.folder, oda.text) == ("Who is wh", "> [!note]\n> Rich\n\n[[Who is who?|All]]")
    assert get_page(campaign, "Boats").text.endswith("| Heron | Oda, Tam |")


def test_link_to_ambiguous_title_resolves_to_one_page(campaign):
    campaign.gm.run_command("page.create", title="Map", text="Older", readers="gm")
    twin = "---\ntitle: Twin\n---\n"
    import_notes(
        campaign,
        {
            "North/Notes.md": "north",
            "South/Notes.md": "south",
            "South/Index page.md": "[[Notes]] [[North/Notes]] [[Map]] [[a]] [[b]]",
            "South/Map.md": "map",
            "a.md": twin + "a",
            "b.md": twin + "b",
        },
    )

    names = re.findall(r"\[\[([^|\]]+)", get_page(campaign, "Index page").text)
    targets = [resolve_link_name(campaign.gm.build_context(), name)[0] for name in names]
    texts = [Page.objects.get(uid=target.uid).text for (target,) in targets]
    assert texts == ["south", "north", "map", "a", "b"]


def test_comments_and_their_images_stay_gm_only_on_shared_page(campaign):
    text = "Open %%Trap ![](trap.png)%% door <!-- Second trap --> ![](door.png)"
    import_notes(campaign, {"Hall.md": text, "trap.png": build_png("red"), "door.png": build_png()})
    page = get_page(campaign, "Hall")
    url = campaign.build_url("journal_page", page.uid)
    assert campaign.english.client.get(url).status_code == 404

    campaign.gm.run_command("page.share", page=page.uid, readers="table")

    gm_html, player_html = campaign.gm.get_html(url), campaign.english.get_html(url)
    for secret in ("Trap", "Second trap"):
        assert (secret in gm_html, secret in player_html) == (True, False)
    image_urls = [
        campaign.build_url("image", uid) for uid in re.findall(r"image:(\w+)", page.gm_text)
    ]
    assert [campaign.english.client.get(url).status_code for url in image_urls] == [404, 200]
    assert [campaign.gm.client.get(url).status_code for url in image_urls] == [200, 200]


def test_embedded_images_of_word_and_google_documents_are_stored(campaign):
    data_url = f"data:image/png;base64,{base64.b64encode(build_png('red')).decode()}"
    import_notes(
        campaign,
        {
            "Word.docx": build_docx(build_paragraph("A ", build_image("Gate")), image=build_png()),
            "Google.md": f"B ![][image1]\n\n[image1]: <{data_url}>",
        },
    )

    assert get_masked_text(campaign, "Word") == "A ![Gate](image:X)"
    assert get_masked_text(campaign, "Google") == "B ![](image:X)"


def test_brackets_and_parentheses_that_are_no_link_keep_their_words(campaign):
    text = "[[Oda]](miller) wrote [sic](she says so) [[1]](Oda.md) [gone](Old mill.md)"
    import_notes(campaign, {"Hub.md": text, "Oda.md": ""})

    expected = "[[Oda]](miller) wrote [sic](she says so) [[Oda|(1)]] gone"
    assert get_page(campaign, "Hub").text == expected


def test_unusable_files_are_reported_and_their_links_keep_their_words(campaign):
    run = import_notes(
        campaign,
        {
            "Hub.md": "![Gate](cut.png) [Long](Long.md) [Out](../../etc/passwd) [No](No.md) "
            "![Far](https://example.org/a.png)",
            "cut.png": build_png()[:30],
            "Long.md": "word " * 50_000,
            "Binary.md": b"\0\1\2\3\0\xff\0",
            "No.md": "Unwanted",
        },
        kinds={"No.md": "skip"},
    )

    assert get_page(campaign, "Hub").text == "Gate Long Out No ![Far](https://example.org/a.png)"
    assert [finding[:2] for finding in list_findings(run)] == [
        ("unreadable", "Binary.md"),
        ("unreadable", "cut.png"),
        ("too_long", "Long.md"),
        ("deselected", "No.md"),
        ("missing_file", "Hub.md"),
        *[("skipped_file", "Hub.md")] * 3,
        ("remote_image", "Hub.md"),
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a<br>b <b>c</b> <span class=x>d</span> <unknown>", "a\nb **c** d <unknown>"),
        ("| a<br>b |", "| a b |"),
        ("<a href='b.md'><img src=a.png alt=\"A\"></a>", "[![A](<a.png>)](<b.md>)"),
        (":::tip[Hint]\nLook up\n:::", "> [!tip] Hint\n> Look up"),
        ("<center>\n    <img src='a.png'>\n</center>", "![](<a.png>)"),
        ("<table><tr><th>A</th></tr><tr><td>1</td></tr></table>", "| A |\n| --- |\n| 1 |"),
        ("```\n<b>a</b> <!-- b -->\n```\n`<i>`", "```\n<b>a</b> <!-- b -->\n```\n`<i>`"),
        ("<!-- 100%% sure -->", "%% 100% % sure %%"),
    ],
)
def test_convert_markup_returns_site_markdown(source, expected):
    assert convert_markup(source)[0] == expected


@pytest.mark.parametrize(
    "front_matter",
    ["title: Salt: a story", "a: &x [1]\nb: *x", "a:\n" + "- " * 3000 + "b"],
    ids=["invalid", "alias", "deep"],
)
def test_read_markdown_keeps_unusable_front_matter_as_text(front_matter):
    assert read_markdown(f"---\n{front_matter}\n---\nBody".encode()).text.startswith(front_matter)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_read_markdown_reads_windows_file(encoding):
    document = read_markdown("---\r\ntitle: Été\r\n---\r\nL’œil du gué".encode(encoding))

    assert (document.title, document.text) == ("Été", "L’œil du gué")


def test_read_csv_table_detects_semicolons():
    assert (
        read_csv_table(b"sep=;\nA;B\n \n1,5;x|y\n").text
        == "| A | B |\n| --- | --- |\n| 1,5 | x\\|y |"
    )


def test_label_loses_backslashes_and_keeps_escaped_characters(campaign):
    import_notes(campaign, {"Hub.md": r"[a\_b \* c](Mill.md)", "Mill.md": "Wheel"})

    assert get_page(campaign, "Hub").text == "[[Mill|a_b * c]]"


def test_note_past_page_limit_becomes_linked_pages_without_disclosing_comment(campaign):
    prose = "A line of the saga.\n\n" * 6000
    comment = "%%\n" + "# XYZZY\n\nA secret line.\n\n" * 2000 + "%%"
    files = {"Saga.md": f"{prose}{comment}\n\n{prose}The end."}

    run = import_notes(campaign, files)

    pages = list(Page.objects.order_by("pk"))
    assert [page.title for page in pages] == ["Saga", "Saga · 2", "Saga · 3"]
    assert pages[0].text.endswith("[[Saga · 2]]")
    text = "".join(page.text for page in pages)
    assert (text.count("A line of the saga."), text.count("XYZZY")) == (12_000, 0)
    assert sum(page.gm_text.count("XYZZY") for page in pages) == 2000
    assert list_findings(run) == [("split", "Saga.md", "")]
    assert import_notes(campaign, files).report["counts"] == {"unchanged": 3}
