"""Data for the statistics charts. Lengths are percentages, so each SVG scales to any width."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from archive.chronicle.selectors.chapters import (
    SESSIONLESS_CHAPTER,
    Chapter,
    list_latest_chapters,
)
from archive.chronicle.selectors.table_of_contents import parse_non_negative_int
from archive.statistics.selectors import get_visible_counts
from campaigns.access import ViewContext
from sheets.character_data import CharacterData
from sheets.selectors.characters import get_sheet, list_visible_characters

SESSION_PAGE_SIZE = 20
CHARACTER_PAGE_SIZE = 8
MAX_TRUTHS_PER_CHARACTER = 5
# (label, CSS classes), in the order of `RESULT_CATEGORIES`.
RESULT_STYLES = (
    (_("The first outcome dominates"), "side-0 strong"),
    (_("The first outcome wins"), "side-0"),
    (_("Status quo"), "level"),
    (_("The second outcome wins"), "side-1"),
    (_("The second outcome dominates"), "side-1 strong"),
)

CountsBySubject = Mapping[str, Counter[str]]


@dataclass(frozen=True)
class Bar:
    label: StrOrPromise
    count: int
    start: str
    length: str
    classes: str = ""


@dataclass(frozen=True)
class ResultsChart:
    overall: Sequence[Bar]
    sessions: Sequence[tuple[Chapter, Sequence[Bar]]]
    # The number of the last session on the previous page, or None if there is no such page.
    previous_page_end: int | None


@dataclass(frozen=True)
class FacesChart:
    size: int
    throw_count: int
    bars: Sequence[Bar]
    # The distance from the top of the chart to the line of a uniform distribution.
    uniform_offset: str


@dataclass(frozen=True)
class StatisticsCharts:
    results: ResultsChart
    faces: Sequence[FacesChart]
    truths: Sequence[tuple[CharacterData, Sequence[Bar]]]
    # The offset of the next page of characters, or None on the last page.
    next_character_offset: int | None

    @property
    def settled_count(self) -> int:
        return sum(bar.count for bar in self.results.overall)


def build_statistics_charts(context: ViewContext) -> StatisticsCharts:
    counts_by_topic: Mapping[str, CountsBySubject] = defaultdict(lambda: defaultdict(Counter))
    for name, count in get_visible_counts(context).items():
        topic, subject, value = name.split(" ", 2)
        counts_by_topic[topic][subject][value] = count
    faces = [
        _build_faces_chart(int(size), counts_by_topic["face"][size])
        for size in sorted(counts_by_topic["face"], key=int)
    ]
    characters = [
        character
        for character in list_visible_characters(context)
        if character.is_player_character and character.uid in counts_by_topic["bet"]
    ]
    characters.sort(key=lambda character: character.retired)
    start = parse_non_negative_int(context.get_param("characters"))
    end = start + CHARACTER_PAGE_SIZE
    truths = []
    for character in characters[start:end]:
        bet_counts = counts_by_topic["bet"][character.uid]
        if bars := _build_truth_bars(context, character.uid, bet_counts):
            truths.append((character, bars))
    return StatisticsCharts(
        results=_build_results_chart(context, counts_by_topic["result"]),
        faces=faces,
        truths=truths,
        next_character_offset=end if len(characters) > end else None,
    )


def _build_results_chart(context: ViewContext, counts_by_session: CountsBySubject) -> ResultsChart:
    until = parse_non_negative_int(context.get_param("until"))
    page_chapters = list_latest_chapters(context, SESSION_PAGE_SIZE + 1, max_number=until)
    previous_page_end = None
    if len(page_chapters) > SESSION_PAGE_SIZE:
        previous_page_end = page_chapters.pop().number
    if "0" in counts_by_session and not until:
        page_chapters.insert(0, SESSIONLESS_CHAPTER)
    overall: Counter[str] = Counter()
    for counts in counts_by_session.values():
        overall.update(counts)
    chapter_counts = [
        (chapter, counts_by_session[str(chapter.number)]) for chapter in reversed(page_chapters)
    ]
    max_count = max((counts.total() for _chapter, counts in chapter_counts), default=0)
    stacks = [
        (chapter, list(_build_stacked_bars(counts, max_count)))
        for chapter, counts in chapter_counts
    ]
    overall_bars = list(_build_stacked_bars(overall, overall.total()))
    return ResultsChart(overall_bars, stacks, previous_page_end)


def _build_stacked_bars(counts: Counter[str], max_count: int) -> Iterator[Bar]:
    offset = 0
    for index, (label, classes) in enumerate(RESULT_STYLES):
        count = counts[str(index)]
        start = _format_percentage(offset, max_count)
        yield Bar(label, count, start, _format_percentage(count, max_count), classes)
        offset += count


def _build_faces_chart(size: int, counts: Counter[str]) -> FacesChart:
    max_count = max(counts.values())
    bars = []
    for face in map(str, range(1, size + 1)):
        count = counts[face]
        start = _format_percentage(max_count - count, max_count)
        bars.append(Bar(face, count, start, _format_percentage(count, max_count)))
    uniform_offset = _format_percentage(max_count - counts.total() / size, max_count)
    return FacesChart(size, counts.total(), bars, uniform_offset)


def _build_truth_bars(context: ViewContext, character_uid: str, counts: Counter[str]) -> list[Bar]:
    """Return bars for the most-bet truths still visible on the sheet, in their current wording."""
    bet_counts = [
        (counts[truth.id], truth.wording)
        for truth in get_sheet(context, character_uid).truths
        if counts[truth.id]
    ]
    top_truths = sorted(bet_counts, key=lambda pair: -pair[0])[:MAX_TRUTHS_PER_CHARACTER]
    return [
        Bar(wording, count, "0", _format_percentage(count, top_truths[0][0]))
        for count, wording in top_truths
    ]


def _format_percentage(part: float, total: int) -> str:
    return f"{100 * part / (total or 1):.2f}%"
