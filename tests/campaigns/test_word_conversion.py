import pytest

from campaigns.markdown.parser import build_parser, get_plain_text
from campaigns.word import conversion
from campaigns.word.conversion import WordDocumentError, convert_word_document
from tests.support.word_documents import (
    NAMESPACES,
    NUMBERED_LIST_ID,
    build_cell,
    build_docx,
    build_image,
    build_list_item,
    build_paragraph,
    build_run,
    build_table,
)


def convert_blocks(*blocks, **options):
    return convert_word_document(build_docx(*blocks, **options)).text.strip()


@pytest.mark.parametrize(("title", "heading"), [("Title", "Heading1"), ("Titre", "Titre1")])
def test_conversion_keeps_title_headings_and_lists(title, heading):
    data = build_docx(
        build_paragraph("The Ford", style=title),
        build_paragraph("People\t2", style="TM1"),
        build_paragraph(
            '<w:bookmarkStart w:name="_x1"/>', build_run("People", "<w:b/>"), style=heading
        ),
        build_list_item("Wren"),
        build_list_item("Her hawk", level=1),
        build_paragraph("Cross at dawn.", style="Citation"),
        build_list_item("Wade", list_id=NUMBERED_LIST_ID),
        build_list_item("Swim", list_id=NUMBERED_LIST_ID),
    )

    document = convert_word_document(data)

    assert document.title == "The Ford"
    assert document.text.split("\n\n") == [
        "# The Ford",
        "## People",
        "- Wren\n  - Her hawk",
        "> Cross at dawn.",
        "1. Wade\n2. Swim\n",
    ]


@pytest.mark.parametrize(
    "text", ["2*3*4 _a_ snake_case", "# of players", "`a` ~~b~~ &amp; C:\\*", "[a](b)", "[a]: b"]
)
def test_conversion_keeps_markdown_characters_literal(text):
    _, inline, _ = build_parser().parse(convert_blocks(build_paragraph(text)))

    assert get_plain_text(inline) == text
    assert {token.type for token in inline.children} == {"text"}


def test_conversion_moves_spaces_and_punctuation_out_of_emphasis():
    paragraph = build_paragraph(
        build_run("Name:", "<w:b/>"),
        build_run("Wren", '<w:b w:val="0"/>'),
        build_run(" the Bold ", '<w:i w:val="1"/>'),
        "{gm}",
    )

    assert convert_blocks(paragraph) == "**Name**:Wren *the Bold* {gm}"


@pytest.mark.parametrize(
    "row_properties", ["", '<w:tblHeader w:val="0"/>'], ids=["word", "google docs"]
)
def test_conversion_aligns_merged_table_cells(row_properties):
    table = build_table(
        ["Clan", build_cell("Members", '<w:gridSpan w:val="2"/>')],
        [build_cell("Elk", '<w:vMerge w:val="restart"/>'), "Wren", "a|b"],
        [build_cell("", "<w:vMerge/>"), "Tam", build_paragraph(build_image("Map"))],
        row_properties=row_properties,
    )

    assert convert_blocks(table).splitlines() == [
        "| Clan | Members |  |",
        "| --- | --- | --- |",
        "| Elk | Wren | a\\|b |",
        "|  | Tam | ![Map](image1.png) |",
    ]


def test_conversion_unwraps_layout_table():
    column = build_paragraph("Gear", style="Heading1") + build_list_item("Rope")

    assert convert_blocks(build_table([column, "Notes"], ["a", "b"])) == (
        "# Gear\n\n- Rope\n\nNotes\n\na\n\nb"
    )


def test_conversion_keeps_external_links_and_footnotes():
    footnote = f'<w:footnote w:id="2">{build_paragraph("Or so they say.")}</w:footnote>'
    paragraph = build_paragraph(
        f'<w:hyperlink r:id="link">{build_run("Wiki ")}</w:hyperlink>',
        f'<w:hyperlink w:anchor="_x1">{build_run("above")}</w:hyperlink>',
        '<w:r><w:footnoteReference w:id="2"/></w:r>',
    )
    members = {"word/footnotes.xml": f"<w:footnotes {NAMESPACES}>{footnote}</w:footnotes>"}

    assert convert_blocks(paragraph, link="https://example.org/a (b)", extra_members=members) == (
        "[Wiki](https://example.org/a%20%28b%29) above[^1]\n\n[^1]: Or so they say."
    )


def test_conversion_extracts_embedded_image_once_and_ignores_linked_file(tmp_path):
    (linked_path := tmp_path / "linked.png").write_bytes(b"linked")
    images = [build_image("Map"), build_image(), build_image(blip='r:link="link"')]

    document = convert_word_document(
        build_docx(*map(build_paragraph, images), image=b"embedded", link=linked_path.as_uri())
    )

    assert document.text == "![Map](image1.png)\n\n![](image1.png)\n"
    assert document.images == {"image1.png": b"embedded"}


@pytest.mark.parametrize(
    "limit_name",
    [
        "MAX_FILE_MEGABYTES",
        "MAX_EXPANDED_MEGABYTES",
        "MAX_XML_MEGABYTES",
        "MAX_TAG_COUNT",
        "MAX_MEMBER_COUNT",
    ],
)
def test_conversion_rejects_document_over_limit(limit_name, monkeypatch):
    monkeypatch.setattr(conversion, limit_name, 0)

    with pytest.raises(WordDocumentError, match="too large"):
        convert_blocks(build_paragraph("Wren"))


@pytest.mark.parametrize(
    "data",
    [b"\xd0\xcf\x11\xe0", build_docx()[:200], build_docx("<w:p>")],
    ids=["doc or encrypted", "truncated", "malformed"],
)
def test_conversion_rejects_unreadable_document(data):
    with pytest.raises(WordDocumentError, match="not a readable Word document"):
        convert_word_document(data)


def test_margin_comment_follows_its_paragraph_unless_text_only():
    reference = '<w:r><w:commentReference w:id="7"/></w:r>'
    comment = f'<w:comment w:id="7">{build_paragraph("Lies")}{build_paragraph("100%%")}</w:comment>'
    data = build_docx(
        build_paragraph("Mill", reference, style="Title"),
        build_paragraph("It turns."),
        extra_members={"word/comments.xml": f"<w:comments {NAMESPACES}>{comment}</w:comments>"},
    )

    document = convert_word_document(data)

    assert (document.title, document.text) == ("Mill", "# Mill\n\n%% Lies 100% % %%\n\nIt turns.\n")
    assert convert_word_document(data, is_text_only=True).text == "# Mill\n\nIt turns.\n"
