"""Rewrites the links and images of an imported text in the site's own syntax."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote

from campaigns import markdown
from exports.import_report import Reason, Report
from exports.importing import paths
from exports.importing.file_index import FileIndex
from exports.importing.references import Reference, Segment
from exports.importing.scanned_files import ScannedDocument, ScannedImage
from journal.selectors.link_targets import MAX_NAME_LENGTH

MAX_LABEL_LENGTH = 300
# Obsidian's "![[map.png|300]]" and "![Map|300x200](map.png)".
_IMAGE_SIZE_PATTERN = re.compile(r"(?:^|\\?\|)\s*\d+(?:x\d+)?$")
# "[sic](he says)" is text in Markdown, whose destinations have no spaces.
_PROSE_PATTERN = re.compile(r"(?=.* )[^/#]*(?<!\.\w\w)(?<!\.\w{3})(?<!\.\w{4})")
_BRACKET_REPLACEMENTS = str.maketrans("[]|\n", "()/ ")


@dataclass(frozen=True)
class LinkRewriter:
    index: FileIndex
    # The name that resolves to each imported document on the site, by path.
    link_names: Mapping[str, str]
    stored_image_uids: Collection[str]
    # Whether the campaign already has something of that name.
    is_known_name: Callable[[str], bool]
    report: Report

    def rewrite_text(
        self, document: ScannedDocument, segments: Iterable[Segment], *, can_embed: bool = False
    ) -> str:
        """Report each unresolved link. Only a page `can_embed` another page."""
        return "".join(
            segment
            if isinstance(segment, str)
            else self._rewrite_reference(document, segment, can_embed)
            for segment in segments
        )

    def _rewrite_reference(
        self, document: ScannedDocument, reference: Reference, can_embed: bool
    ) -> str:
        file, fragment = self.index.resolve_reference(document, reference)
        if isinstance(file, ScannedImage) and file.uid in self.stored_image_uids:
            return _format_image(reference, file)
        if isinstance(file, ScannedDocument) and file.path in self.link_names:
            heading = _find_heading(file, fragment)
            if heading is None:
                self.report.add_finding(Reason.MISSING_HEADING, document.path, reference.target)
            is_own_heading = bool(heading) and file is document
            name = "" if is_own_heading else self.link_names[file.path]
            link = format_wiki_link(name, heading or "", _get_label(reference, file))
            return f"!{link}" if reference.is_embed and can_embed and name else link
        if reference.is_url:
            return self._rewrite_url(document, reference)
        if not (file or reference.is_wiki) and _PROSE_PATTERN.fullmatch(reference.target):
            return f"{'!' * reference.is_embed}[{reference.label}]({reference.target})"
        is_name = (
            reference.is_wiki and paths.get_suffix(reference.target) not in paths.IMAGE_SUFFIXES
        )
        if not (is_name and self.is_known_name(reference.target)):
            reason = Reason.SKIPPED_FILE if file else Reason.MISSING_FILE
            self.report.add_finding(reason, document.path, reference.target)
        if is_name:
            # It resolves as soon as a page has that name.
            link = format_wiki_link(reference.target, "", reference.label)
            return f"!{link}" if reference.is_embed and can_embed and not file else link
        label = (
            _IMAGE_SIZE_PATTERN.sub("", reference.label) if reference.is_embed else reference.label
        )
        return label or PurePosixPath(unquote(reference.target)).name

    def _rewrite_url(self, document: ScannedDocument, reference: Reference) -> str:
        url = reference.target
        if reference.is_embed:
            self.report.add_finding(Reason.REMOTE_IMAGE, document.path, url[:MAX_LABEL_LENGTH])
        destination = f"<{url}>" if re.search(r"[\s()]", url) else url
        if reference.is_embed:
            return f"![{reference.label}]({destination})"
        return f"[{reference.label or url}]({destination})"


def _format_image(reference: Reference, image: ScannedImage) -> str:
    label = _IMAGE_SIZE_PATTERN.sub("", reference.label) if reference.is_embed else reference.label
    alt_text = _convert_to_plain_label(label).replace("\\", "\\\\")
    if not reference.is_embed:
        # The site has no page for an image, so a link to one shows it.
        return f"{label} ![{alt_text}](image:{image.uid})".lstrip()
    return f"![{alt_text}](image:{image.uid})"


def _find_heading(document: ScannedDocument, fragment: str) -> str | None:
    """Return what to write after "#", "" for the top of `document`, or None if nothing matches."""
    # Obsidian names a heading below another as "#Chapter#Section".
    name = fragment.rpartition("#")[2]
    slug = document.anchors.get(name, markdown.compute_slug(name))
    # Each tool has its own idea of which characters become hyphens.
    slugs_by_letters = {each.replace("-", ""): each for each in reversed(list(document.headings))}
    letters = slug.replace("-", "")
    if slug not in document.headings and letters not in slugs_by_letters:
        is_top = not letters or letters == markdown.compute_slug(document.title).replace("-", "")
        return "" if is_top else None
    slug = slug if slug in document.headings else slugs_by_letters[letters]
    text = " ".join(re.sub(r"[][|#]", " ", document.headings[slug]).split())
    return text if markdown.compute_slug(text) == slug else slug


def _get_label(reference: Reference, target: ScannedDocument) -> str:
    """Return the text that the link showed in its source."""
    if reference.label or not reference.is_wiki or reference.is_embed:
        return reference.label
    name, _separator, fragment = reference.target.partition("#")
    if fragment.startswith("^"):
        return name or target.title
    return reference.target


def format_wiki_link(name: str, heading: str, label: str) -> str:
    name = " ".join(re.sub(r"[][|]", " ", name).split())
    if heading and len(name) + len(heading) < MAX_NAME_LENGTH:
        name += f"#{heading}"
    plain_label = _convert_to_plain_label(label)
    if len(plain_label) > MAX_LABEL_LENGTH:
        return f"{label} [[{name}]]"
    return f"[[{name}]]" if plain_label in ("", name) else f"[[{name}|{plain_label}]]"


def _convert_to_plain_label(label: str) -> str:
    # The prefix keeps a label that starts with "#" or "-" from being read as a block.
    return markdown.strip_markdown(f" {label}").translate(_BRACKET_REPLACEMENTS).strip()
