"""Converts between the sheets of a pack and sheet documents."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from campaigns.localized_text import LocalizedText
from rulesets.packs.characters import PackCastChapter, PackEntry, PackSheet, PackTemplateChapter
from rulesets.packs.pack import Pack
from sheets.document.sheet import Chapter, Entry, Kind, Secrecy, Sheet, Worldview

SECRECY_BY_NAME = {"table": Secrecy.TABLE, "player": Secrecy.OWNER, "gm": Secrecy.GM}
NAME_BY_SECRECY = {secrecy: name for name, secrecy in SECRECY_BY_NAME.items()}


def build_sheet(pack: Pack, source: PackSheet[Any], prism_codes: Mapping[str, str]) -> Sheet:
    """`pack` is localized, and `prism_codes` maps each of its Prism keys to a campaign's code."""
    prism = prism_codes[source.prism]
    return Sheet(
        str(source.name),
        voice=str(source.voice or ""),
        worldview=Worldview(prism, source.mode, source.scale, source.lunar, source.illuminated),
        chapters=tuple(_build_chapter(pack, chapter) for chapter in source.chapters),
    )


def build_prompts_sheet(pack: Pack) -> Sheet:
    chapters = (
        Chapter(str(chapter.title), (Entry(str(chapter.prompt)),))
        for chapter in pack.chapters.values()
        if chapter.prompt
    )
    return Sheet("", chapters=tuple(chapters))


def _build_chapter(pack: Pack, source: PackTemplateChapter | PackCastChapter) -> Chapter:
    title = pack.chapters[source.key].title if source.key else source.title
    secrecy = SECRECY_BY_NAME[source.secrecy if isinstance(source, PackCastChapter) else "table"]
    entries = tuple(_build_entry(truth, secrecy) for truth in source.truths)
    return Chapter(str(title or ""), entries, secrecy)


def _build_entry(source: LocalizedText | PackEntry, chapter_secrecy: Secrecy) -> Entry:
    if isinstance(source, LocalizedText):
        return Entry(str(source))
    return Entry(
        str(source.text),
        note=str(source.note or ""),
        secrecy=max(SECRECY_BY_NAME[source.secrecy], chapter_secrecy),
        kind=Kind.PROSE if source.prose else Kind.TRUTH,
    )


def serialize_sheet(sheet: Sheet, prism_keys: Mapping[str, str]) -> dict[str, Any]:
    """The inverse of `build_sheet`. A Prism that is not in `prism_keys` is read as standard."""
    return {
        "name": sheet.name,
        "voice": sheet.voice,
        **asdict(sheet.worldview),
        "prism": prism_keys.get(sheet.worldview.prism, "standard"),
        "chapters": [_serialize_chapter(chapter) for chapter in sheet.chapters],
    }


def _serialize_chapter(chapter: Chapter) -> dict[str, Any]:
    return {
        "title": chapter.title,
        "secrecy": NAME_BY_SECRECY[chapter.secrecy] if chapter.secrecy else "",
        "truths": [_serialize_entry(entry) for entry in chapter.entries],
    }


def _serialize_entry(entry: Entry) -> str | dict[str, Any]:
    if entry.is_truth and not (entry.note or entry.secrecy):
        return entry.wording
    return {
        "text": entry.wording,
        "prose": not entry.is_truth,
        "note": entry.note,
        "secrecy": NAME_BY_SECRECY[entry.secrecy],
    }
