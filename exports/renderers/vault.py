"""A ZIP of one directory that Obsidian opens as a vault, streamed one note at a time."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from archive.chronicle.selectors.chapters import Chapter
from archive.chronicle.selectors.entries import iter_chapter_sections
from archive.chronicle.selectors.filters import EntryFilter
from archive.chronicle.selectors.sheet_summaries import list_session_end_sheets
from archive.chronicle.selectors.table_of_contents import list_all_chapters
from campaigns.access import ViewContext
from campaigns.selectors import get_campaign
from exports.progress import ProgressCallback, ignore_progress
from exports.renderers import markdown_notes
from exports.renderers.file_names import PathAllocator, sanitize_file_name
from exports.renderers.markdown_syntax import (
    escape_inline_text,
    format_bullet_list,
    format_callout,
    format_front_matter,
    format_link,
)
from exports.selectors.documents import (
    PageDocument,
    SceneDocument,
    get_truths_by_scene,
    iter_page_documents,
    iter_scene_documents,
    list_page_titles,
    list_scene_titles,
)
from journal.choices import LinkTargetKind
from journal.maps.selectors import list_page_pins
from journal.selectors.listing import list_page_entries
from journal.timeline.selectors import list_timeline_entries
from resolution.selectors.scene_truths import WORLD_SCOPE
from sheets.selectors.characters import get_sheet, list_visible_characters

TRANSCRIPT_FILTER = EntryFilter(is_transcript=True)


def write_vault(
    context: ViewContext, file: IO[bytes], on_progress: ProgressCallback = ignore_progress
) -> None:
    with ZipFile(file, "w") as archive:
        VaultWriter(context, archive).write_files(on_progress)


class VaultWriter:
    def __init__(self, context: ViewContext, archive: ZipFile) -> None:
        self.context = context
        self.archive = archive
        self.campaign_name = get_campaign(context.snapshot).name
        self.resolver = markdown_notes.VaultLinkResolver(context)
        self.path_allocator = PathAllocator()
        self.story_paths_by_session_uid: dict[str, str] = {}
        self.folders_by_page_uid = {entry.uid: entry.folder for entry in list_page_entries(context)}

    def write_files(self, on_progress: ProgressCallback) -> None:
        # Allocate all paths first, so that a note can link to one that is written later.
        characters = [
            (character.uid, character.name) for character in list_visible_characters(self.context)
        ]
        page_titles = list_page_titles(self.context)
        scene_titles = list_scene_titles(self.context)
        index_blocks = [
            *self._allocate_note_paths(LinkTargetKind.CHARACTER, _("Characters"), characters),
            *self._allocate_note_paths(LinkTargetKind.PAGE, _("Journal"), page_titles),
            *self._allocate_note_paths(LinkTargetKind.SCENE, _("Scenes"), scene_titles),
        ]
        all_chapters = list_all_chapters(self.context, TRANSCRIPT_FILTER)
        chapter_links = []
        for index, chapter in enumerate(all_chapters):
            on_progress(index / len(all_chapters))
            chapter_links.append(self._write_chapter(chapter))
        contents = [
            f"# {escape_inline_text(self.campaign_name)}",
            format_bullet_list(chapter_links),
            *self._render_world_truths(),
            *self._render_timeline(),
            *self._render_pins(page_titles),
            *index_blocks,
        ]
        self._write_note(f"{sanitize_file_name(self.campaign_name)}.md", contents)
        for uid, _name in characters:
            sheet = markdown_notes.render_sheet_note(self.resolver, get_sheet(self.context, uid))
            self._write_target_note(LinkTargetKind.CHARACTER, uid, [sheet])
        for page in iter_page_documents(self.context):
            self._write_target_note(LinkTargetKind.PAGE, page.uid, self._render_page(page))
        for scene in iter_scene_documents(self.context):
            self._write_target_note(LinkTargetKind.SCENE, scene.uid, self._render_scene(scene))
        for uid, image in self.resolver.used_images.items():
            # A concurrent command can delete the file: no transaction covers it.
            with suppress(FileNotFoundError):
                data = image.read_bytes()
                with self._open_member(f"images/{uid}.webp", ZIP_STORED) as destination:
                    destination.write(data)

    def _allocate_note_paths(
        self, kind: LinkTargetKind, directory: str, titles: Iterable[tuple[str, str]]
    ) -> list[str]:
        """Allocate a path for each title, and return their blocks of the table of contents."""
        links = []
        for uid, title in titles:
            folder = self.folders_by_page_uid.get(uid, "") if kind == LinkTargetKind.PAGE else ""
            path = self.path_allocator.allocate_path(directory, title, folder)
            self.resolver.paths[kind, uid] = path
            links.append(format_link(escape_inline_text(title), path))
        return [f"## {directory}", format_bullet_list(links)] if links else []

    def _write_chapter(self, chapter: Chapter) -> str:
        """Write the notes of `chapter`, and return its link for the table of contents."""
        title = f"{chapter.number:03} {chapter.name}" if chapter.pk else chapter.name
        story_path = self.path_allocator.allocate_path(_("Story"), title)
        transcript_path = self.path_allocator.allocate_path(_("Transcripts"), title)
        self.story_paths_by_session_uid[chapter.uid] = story_path
        sheet_blocks = self._write_session_end_sheets(chapter)
        self._write_note(story_path, self._render_story(chapter, transcript_path, sheet_blocks))
        self._write_note(transcript_path, self._render_transcript(chapter, story_path))
        label = f"{chapter.label} · {chapter.title}".removesuffix(" · ")
        return format_link(escape_inline_text(label), story_path)

    def _render_story(
        self, chapter: Chapter, transcript_path: str, sheet_blocks: list[str]
    ) -> Iterator[str]:
        transcript_link = format_link(_("Transcript"), f"../{transcript_path}")
        yield from self._render_heading(chapter, transcript_link)
        if chapter.recap:
            recap = [self.resolver.rewrite_markdown(chapter.recap)]
            yield format_callout("abstract", _("Recap"), recap)
        if chapter.backstage:
            backstage = [self.resolver.rewrite_markdown(chapter.backstage)]
            yield format_callout(
                "warning", _("Backstage, for the GM alone"), backstage, collapsed=True
            )
        for section in iter_chapter_sections(self.context, chapter, EntryFilter()):
            yield from markdown_notes.render_scene_section(self.resolver, section)
        yield from sheet_blocks

    def _write_session_end_sheets(self, chapter: Chapter) -> list[str]:
        """Write a note per sheet, and return the blocks that end the chapter's story."""
        blocks = []
        for summary in list_session_end_sheets(self.context, chapter):
            title = f"{chapter.number:03} {summary.sheet.name}"
            path = self.path_allocator.allocate_path(_("Past sheets"), title)
            self._write_note(path, [markdown_notes.render_sheet_note(self.resolver, summary.sheet)])
            link = format_link(escape_inline_text(summary.sheet.name), f"../{path}")
            changes = map(markdown_notes.render_truth_change, summary.changes)
            blocks += [f"### {link}", format_bullet_list(changes)]
        return [f"## {_('As the session left them')}", *blocks] if blocks else []

    def _render_transcript(self, chapter: Chapter, story_path: str) -> Iterator[str]:
        story_link = format_link(_("Story"), f"../{story_path}")
        yield from self._render_heading(chapter, story_link, _("Times are in UTC."))
        for section in iter_chapter_sections(self.context, chapter, TRANSCRIPT_FILTER):
            yield from markdown_notes.render_scene_section(
                self.resolver, section, include_times=True
            )

    def _render_heading(self, chapter: Chapter, *extra_parts: str) -> Iterator[str]:
        yield f"# {escape_inline_text(chapter.name)}"
        date_parts = [chapter.label, date_format(chapter.started_at)] if chapter.started_at else []
        yield " · ".join([*date_parts, *extra_parts])

    def _render_world_truths(self) -> Iterator[str]:
        if truths := get_truths_by_scene(self.context).get(WORLD_SCOPE):
            yield f"## {_('The world')}"
            yield format_bullet_list(escape_inline_text(truth.wording) for truth in truths)

    def _render_timeline(self) -> list[str]:
        items = []
        for entry in list_timeline_entries(self.context):
            page_path = self.resolver.paths.get((LinkTargetKind.PAGE, entry.uid))
            path = page_path or self.story_paths_by_session_uid.get(entry.uid)
            link = self.resolver.format_optional_link(entry.name, path)
            items.append(f"{escape_inline_text(entry.date)} · {link}")
        return [f"## {_('Timeline')}", format_bullet_list(items)] if items else []

    def _render_pins(self, page_titles: Iterable[tuple[str, str]]) -> list[str]:
        """Markdown cannot position a pin on its image, so only the targets are listed."""
        items = []
        for uid, title in page_titles:
            targets = dict.fromkeys(pin.target for pin in list_page_pins(self.context, uid))
            links = [self._format_root_link(each.kind, each.uid, each.name) for each in targets]
            if links:
                page_link = self._format_root_link(LinkTargetKind.PAGE, uid, title)
                items.append(f"{page_link} → {', '.join(links)}")
        return [f"## {_('Pins')}", format_bullet_list(items)] if items else []

    def _format_root_link(self, kind: LinkTargetKind, uid: str, label: str) -> str:
        return self.resolver.format_optional_link(label, self.resolver.paths.get((kind, uid)))

    def _render_page(self, page: PageDocument) -> Iterator[str]:
        if page.aliases or page.tags:
            yield format_front_matter({"aliases": page.aliases, "tags": page.tags})
        yield f"# {escape_inline_text(page.title)}"
        if page.gm_text:
            yield self.resolver.rewrite_commented_markdown(page.gm_text)
        else:
            yield self.resolver.rewrite_markdown(page.text)

    def _render_scene(self, scene: SceneDocument) -> Iterator[str]:
        yield f"# {escape_inline_text(scene.title)}"
        yield self.resolver.format_image(scene.image_uid)
        yield self.resolver.rewrite_markdown(scene.description)
        yield format_bullet_list(map(escape_inline_text, scene.truth_wordings))
        for label, text in scene.gm_notes:
            blocks = [self.resolver.rewrite_markdown(text)]
            yield format_callout("warning", label, blocks, collapsed=True)

    def _write_target_note(self, kind: LinkTargetKind, uid: str, blocks: Iterable[str]) -> None:
        """`blocks` must be lazy if it has links and the note is in a subdirectory."""
        path = self.resolver.paths[kind, uid]
        self.resolver.root_prefix = "../" * path.count("/")
        self._write_note(path, blocks)

    def _write_note(self, path: str, blocks: Iterable[str]) -> None:
        with self._open_member(path, ZIP_DEFLATED) as note:
            for block in filter(None, blocks):
                note.write(f"{block}\n\n".encode())

    def _open_member(self, path: str, compression: int) -> IO[bytes]:
        # No timestamp is set, so the same campaign always produces the same bytes.
        member = ZipInfo(f"{sanitize_file_name(self.campaign_name)}/{path}")
        member.compress_type, member.external_attr = compression, 0o644 << 16
        return self.archive.open(member, "w")
