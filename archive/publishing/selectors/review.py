"""What a GM should check in a preview: hidden names in typed text, and masked characters."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from html import unescape
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery
from django.urls import reverse
from django.utils.html import strip_tags
from django.utils.text import Truncator

from archive.chronicle.selectors.chapters import Chapter
from archive.chronicle.selectors.entries import (
    ChroniclePage,
    iter_scene_sections,
    iter_sections_from_entry,
)
from archive.chronicle.selectors.filters import EntryFilter
from archive.chronicle.selectors.sections import ChronicleEntry, SceneSection
from campaigns.access import ViewContext, require_gm
from campaigns.array_params import IntegerArray, encode_array
from campaigns.bounded_cache import MEGABYTE, cache_by_size
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.markdown import strip_markdown, strip_wiki_links
from campaigns.models import Event
from campaigns.query_cache import ValuesQuerySet, select_rows
from campaigns.sorting import compute_sort_key
from campaigns.viewer_queries import compile_viewer_query
from campaigns.visibility import PUBLIC
from campaigns.visibility.policy import build_row_filter
from campaigns.visibility.sources import build_source_ref
from journal.models import Page
from journal.timeline.selectors import get_world_date
from resolution.models import SceneTruth
from sheets.document.secrecy import redact_sheet
from sheets.document.sheet import Secrecy
from sheets.loaders import get_characters, get_unredacted_sheet, load_version_document
from sheets.models import Character, SheetVersion

MAX_MENTION_COUNT = 100
EXCERPT_LENGTH = 100

_WORD_PATTERN = re.compile(r"\w+")


@dataclass(frozen=True)
class Mention:
    hidden_text: str
    excerpt: str
    url: str


@dataclass(frozen=True)
class PublicationReview:
    # Sorted by `hidden_text`, which the template groups by.
    mentions: tuple[Mention, ...]
    has_more_mentions: bool
    # (uid, name) pairs.
    masked_characters: tuple[tuple[str, str], ...]


class _PublicText(NamedTuple):
    text: str
    url_name: str
    uid: str


def build_publication_review(
    gm_context: ViewContext,
    chapters: Collection[Chapter] = (),
    character_uids: Collection[str] = (),
    page_uids: Collection[str] = (),
    first_page: ChroniclePage | None = None,
) -> PublicationReview:
    """`chapters` must be built for the public viewer, like `first_page` if there is only one."""
    require_gm(gm_context)
    snapshot = gm_context.snapshot
    context = ViewContext(snapshot, PUBLIC)
    texts = [
        *_iter_chapter_texts(context, chapters, first_page),
        *(text for uid in character_uids for text in _iter_sheet_texts(snapshot, uid)),
        *_iter_page_texts(context, page_uids),
    ]
    all_mentions = _iter_mentions(snapshot.uid, texts, _list_hidden_texts(snapshot))
    mentions = tuple(islice(all_mentions, MAX_MENTION_COUNT + 1))
    sorted_mentions = sorted(
        mentions[:MAX_MENTION_COUNT], key=lambda mention: compute_sort_key(mention.hidden_text)
    )
    return PublicationReview(
        tuple(sorted_mentions),
        len(mentions) > MAX_MENTION_COUNT,
        _list_masked_characters(context, chapters),
    )


@cache_by_revision
def _list_hidden_texts(snapshot: Snapshot) -> tuple[str, ...]:
    texts = list(map(strip_wiki_links, select_rows(_query_hidden_wordings, snapshot.pk)))
    version_uids: dict[int, str] = dict(select_rows(_query_latest_version_uids, snapshot.pk))
    for character in get_characters(snapshot).values():
        if character.hidden:
            texts.append(strip_wiki_links(character.name))
        texts += _list_secret_wordings(character.pk, version_uids[character.pk], character.hidden)
    return tuple(dict.fromkeys(texts))


def _query_hidden_wordings(campaign_id: int) -> QuerySet[SceneTruth, str]:
    truths = SceneTruth.objects.filter(campaign=campaign_id).order_by("pk")
    return truths.exclude(build_row_filter(PUBLIC, SceneTruth)).values_list("wording", flat=True)


def _query_latest_version_uids(campaign_id: int) -> ValuesQuerySet:
    versions = SheetVersion.objects.filter(character=OuterRef("pk")).order_by("-pk")
    characters = Character.objects.filter(campaign=campaign_id)
    return characters.values_list("pk", Subquery(versions.values("uid")[:1]))


@cache_by_size(4 * MEGABYTE)
def _list_secret_wordings(character_pk: int, version_uid: str, is_hidden: bool) -> tuple[str, ...]:
    """Cached by version, because an edit of one sheet would reload all the others."""
    truths = load_version_document(character_pk, version_uid).truths
    return tuple(strip_wiki_links(truth.wording) for truth in truths if truth.secrecy or is_hidden)


def _iter_mentions(
    campaign_uid: str, texts: list[_PublicText], hidden_texts: Collection[str]
) -> Iterator[Mention]:
    """Match whole words, ignoring case and punctuation."""
    phrases_by_first_word: dict[str, list[tuple[str, str]]] = {}
    for hidden_text in hidden_texts:
        if words := _split_words(hidden_text):
            phrase = f" {' '.join(words)} "
            phrases_by_first_word.setdefault(words[0], []).append((phrase, hidden_text))
    for text, url_name, uid in dict.fromkeys(texts):
        words = _split_words(text)
        normalized_text = f" {' '.join(words)} "
        for word in dict.fromkeys(words):
            for phrase, hidden_text in phrases_by_first_word.get(word, ()):
                if phrase in normalized_text:
                    excerpt = _build_excerpt(strip_markdown(text), hidden_text)
                    yield Mention(hidden_text, excerpt, reverse(url_name, args=[campaign_uid, uid]))


def _split_words(text: str) -> list[str]:
    return _WORD_PATTERN.findall(text.replace("_", " ").lower())


def _build_excerpt(text: str, hidden_text: str) -> str:
    pattern = r"[\W_]+".join(_split_words(hidden_text))
    # There is no match if `hidden_text` was in a link's target, which `text` omits.
    match = re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", text, re.IGNORECASE)
    match_index = match.start() if match else 0
    start = max(0, match_index - EXCERPT_LENGTH // 3)
    if start and (space_index := text.find(" ", start, match_index)) != -1:
        start = space_index + 1
    return ("…" if start else "") + Truncator(text[start:]).chars(EXCERPT_LENGTH)


def _iter_chapter_texts(
    context: ViewContext, chapters: Collection[Chapter], first_page: ChroniclePage | None
) -> Iterator[_PublicText]:
    for chapter in chapters:
        for text in (chapter.title, chapter.recap, chapter.world_date):
            yield _PublicText(text, "chronicle_session", chapter.uid)
    for section in _iter_sections(context, chapters, first_page):
        if section.scene:
            for text in (section.title, section.description):
                yield _PublicText(text, "scene", section.scene)
        for entry in section.entries:
            for text in _iter_entry_texts(entry):
                yield _PublicText(str(text), "chronicle_entry", entry.uid)


def _iter_sections(
    context: ViewContext, chapters: Collection[Chapter], first_page: ChroniclePage | None
) -> Iterator[SceneSection]:
    if not first_page:
        events = Event.objects.filter(session__in=[chapter.pk for chapter in chapters])
        yield from iter_scene_sections(context, events, EntryFilter())
        return
    yield from first_page.sections
    if first_page.next_page_start:
        [chapter] = chapters
        yield from iter_sections_from_entry(context, chapter, first_page.next_page_start)


def _iter_entry_texts(entry: ChronicleEntry) -> Iterator[str]:
    yield from (entry.heading, entry.text, unescape(strip_tags(entry.html)))
    yield from (text for _uid, text in entry.corrections)
    if not entry.card:
        return
    frame = entry.card.frame
    yield from (frame.focus, frame.intentions, frame.stakes, *frame.outcomes)
    if entry.card.verdict:
        yield entry.card.verdict.note
    for side, _result_form in entry.card.side_results:
        for contribution in side.contributions:
            yield contribution.name
            yield from (bet.wording for bet in contribution.bets)


def _iter_sheet_texts(snapshot: Snapshot, character_uid: str) -> Iterator[_PublicText]:
    sheet = get_unredacted_sheet(snapshot, get_characters(snapshot)[character_uid].pk)
    public_sheet = redact_sheet(sheet, Secrecy.TABLE)
    texts = [public_sheet.name, public_sheet.voice]
    for chapter in public_sheet.chapters:
        texts.append(chapter.title)
        texts += [text for entry in chapter.entries for text in (entry.wording, entry.note)]
    return (_PublicText(text, "sheet", character_uid) for text in texts)


def _iter_page_texts(context: ViewContext, page_uids: Collection[str]) -> Iterator[_PublicText]:
    if not page_uids:
        return
    pages = context.query_visible(Page).filter(uid__in=page_uids).order_by("pk")
    for uid, *texts in pages.values_list("uid", "title", "text"):
        texts.append(get_world_date(context, uid))
        yield from (_PublicText(text, "journal_page", uid) for text in texts)


def _list_masked_characters(
    context: ViewContext, chapters: Collection[Chapter]
) -> tuple[tuple[str, str], ...]:
    quote_lists = _select_quotes(context, encode_array(chapter.pk or 0 for chapter in chapters))
    source_refs = {quote["source"] for quotes in quote_lists for quote in quotes}
    return tuple(
        (character.uid, character.name)
        for character in get_characters(context.snapshot).values()
        if character.hidden and build_source_ref(Character, character.uid) in source_refs
    )


@compile_viewer_query
def _select_quotes(context: ViewContext, session_ids: str) -> QuerySet[Event, Any]:
    events = Event.objects.filter(session__in=IntegerArray(session_ids)).exclude(quotes=[])
    return events.filter(build_row_filter(context.viewer, Event)).values_list("quotes", flat=True)
