"""Builds .docx files from fragments of WordprocessingML."""

from io import BytesIO
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

OFFICE_URL = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = f"""xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
xmlns:r="{OFFICE_URL}" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"
xmlns:pic="http://schemas.openxmlformats.org/drawingml/2006/picture" """
# A French Word translates style ids, and keeps their names in English.
STYLE_NAMES_BY_ID = {
    "Title": "Title",
    "Heading1": "heading 1",
    "Titre": "Title",
    "Titre1": "heading 1",
    "TM1": "toc 1",
    "Citation": "Quote",
}
BULLET_LIST_ID = 1
NUMBERED_LIST_ID = 2


def build_run(text, properties=""):
    content = f'<w:t xml:space="preserve">{escape(text)}</w:t>'
    return f"<w:r><w:rPr>{properties}</w:rPr>{content}</w:r>"


def build_paragraph(*runs, style="", properties=""):
    """Each of `runs` is either XML or plain text."""
    content = "".join(run if run.startswith("<w:") else build_run(run) for run in runs)
    style_xml = style and f'<w:pStyle w:val="{style}"/>'
    return f"<w:p><w:pPr>{style_xml}{properties}</w:pPr>{content}</w:p>"


def build_list_item(text, level=0, list_id=BULLET_LIST_ID):
    properties = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return build_paragraph(text, properties=properties)


def build_cell(content, properties=""):
    body = content if content.startswith("<w:") else build_paragraph(content)
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{body}</w:tc>"


def build_table(*rows, row_properties=""):
    content = "".join(
        f"<w:tr><w:trPr>{row_properties}</w:trPr>"
        + "".join(cell if cell.startswith("<w:tc>") else build_cell(cell) for cell in row)
        + "</w:tr>"
        for row in rows
    )
    return f"<w:tbl>{content}</w:tbl>"


def build_image(description="", blip='r:embed="image"'):
    return f"""<w:r><w:drawing><wp:inline><wp:docPr id="1" descr="{description}"/>
    <a:graphic><a:graphicData><pic:pic><pic:blipFill><a:blip {blip}/></pic:blipFill></pic:pic>
    </a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"""


def build_docx(*blocks, image=b"", link="https://example.org/", extra_members=None):
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{style_id}"><w:name w:val="{name}"/></w:style>'
        for style_id, name in STYLE_NAMES_BY_ID.items()
    )
    numbering = "".join(
        f"""<w:abstractNum w:abstractNumId="{list_id}">
        <w:lvl w:ilvl="0"><w:numFmt w:val="{marker}"/></w:lvl>
        <w:lvl w:ilvl="1"><w:numFmt w:val="{marker}"/></w:lvl></w:abstractNum>
        <w:num w:numId="{list_id}"><w:abstractNumId w:val="{list_id}"/></w:num>"""
        for list_id, marker in [(BULLET_LIST_ID, "bullet"), (NUMBERED_LIST_ID, "decimal")]
    )
    body = "".join(blocks)
    members = {
        "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {NAMESPACES}>{styles}</w:styles>",
        "word/numbering.xml": f"<w:numbering {NAMESPACES}>{numbering}</w:numbering>",
        "word/_rels/document.xml.rels": f"""<Relationships
            xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
            <Relationship Id="image" Type="{OFFICE_URL}/image" Target="media/photo.png"/>
            <Relationship Id="link" Type="{OFFICE_URL}/hyperlink" Target="{link}"/>
            </Relationships>""",
        "word/media/photo.png": image,
    }
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in (members | (extra_members or {})).items():
            archive.writestr(name, content)
    return file.getvalue()
