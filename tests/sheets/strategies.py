"""Hypothesis strategies for sheets, and for sequences of edits."""

from dataclasses import replace

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from sheets.document import edits
from sheets.document.sheet import Chapter, Entry, Kind, Secrecy, Sheet, Worldview
from sheets.document.text import normalize_line, normalize_prose

deterministic_settings = settings(
    derandomize=True, max_examples=80, deadline=None, suppress_health_check=list(HealthCheck)
)

EDGE_CASE_FRAGMENTS = [
    *"\\*_`<>&~{}[]()#;:.,!-+•\"“”'|\n\t ", "é", "word", "Name: ", "{gm}", "{secret}", "---",
    "<!-- end -->", "<!-- prose -->", "![a](b)", "<img src='a'>", "&amp;", "1. ", "**", "\n\n",
    "Living Portrait", "[[Link]]", "![a][image1]", "[a]: data:image/x", "➤",
]  # fmt: skip
texts = st.lists(st.sampled_from(EDGE_CASE_FRAGMENTS), max_size=6).map("".join) | st.text(
    max_size=8
)
lines = texts.map(normalize_line)
wordings = lines.map(lambda text: text or "truth")
secrecies = st.sampled_from(Secrecy)
entries = st.builds(Entry, wordings, lines, secrecies) | st.builds(
    Entry,
    texts.map(lambda text: normalize_prose(text) or "prose"),
    lines,
    secrecies,
    st.just(Kind.PROSE),
)
worldviews = st.builds(
    Worldview,
    st.sampled_from(["standard", "theism", "own:abc123"]),
    st.sampled_from(["weakened", "normal", "heroic"]),
    st.integers(1, 4),
    st.booleans(),
    st.booleans(),
)


@st.composite
def generate_sheets(draw):
    sheet = Sheet(draw(wordings), draw(st.sampled_from(["", "f00"])), draw(lines), draw(worldviews))
    for _ in range(draw(st.integers(0, 3))):
        chapter = Chapter(draw(lines), secrecy=draw(st.just(Secrecy.TABLE) | secrecies))
        sheet = edits.add_chapter(sheet, chapter)
        sheet = edits.add_entries(sheet, chapter.id, draw(st.lists(entries, max_size=4)))
    return sheet


def apply_random_edits(data, sheet):
    for _ in range(data.draw(st.integers(1, 4))):
        sheet = _apply_random_edit(data.draw, sheet)
    return sheet


def _apply_random_edit(draw, sheet):
    def draw_id(parts):
        return parts[draw(st.integers(0, len(parts) - 1))].id

    def draw_chapter_id():
        return draw_id(sheet.chapters)

    def draw_entry_id():
        return draw_id(sheet.entries)

    def draw_anchor_id():
        return draw_id(list(sheet.iter_parts())) if draw(st.booleans()) else edits.START

    def move_random_entry():
        entry = sheet.find_entry(draw_entry_id())
        chapters = [chapter for chapter in sheet.chapters if chapter.secrecy <= entry.secrecy]
        return edits.move_entry(sheet, entry.id, draw_id(chapters), draw_anchor_id())

    choices = [
        lambda: replace(sheet, name=draw(wordings), worldview=draw(worldviews)),
        lambda: edits.add_entry_by_chapter_title(sheet, draw(lines), draw(entries)),
    ]
    if sheet.chapters:
        choices += [
            lambda: edits.add_entries(sheet, draw_chapter_id(), [draw(entries)], draw_anchor_id()),
            lambda: edits.rename_chapter(sheet, draw_chapter_id(), draw(lines)),
            lambda: edits.set_chapter_secrecy(sheet, draw_chapter_id(), draw(secrecies)),
            lambda: edits.move_chapter(sheet, draw_chapter_id(), draw_anchor_id()),
            lambda: edits.remove_chapter(sheet, draw_chapter_id()),
        ]
    if sheet.entries:
        choices += [
            lambda: edits.reword_entry(sheet, draw_entry_id(), draw(wordings)),
            lambda: edits.update_entry(
                sheet, replace(sheet.find_entry(draw_entry_id()), note=draw(lines))
            ),
            lambda: edits.set_entry_secrecy(sheet, draw_entry_id(), draw(secrecies)),
            move_random_entry,
            lambda: edits.remove_entry(sheet, draw_entry_id()),
        ]
    return choices[draw(st.integers(0, len(choices) - 1))]()


def strip_ids(sheet):
    chapters = (
        replace(chapter, id="", entries=tuple(replace(entry, id="") for entry in chapter.entries))
        for chapter in sheet.chapters
    )
    return replace(sheet, chapters=tuple(chapters))
