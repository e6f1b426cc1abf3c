"""Finds the file that a link names, as Obsidian, Docusaurus or Notion would."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from campaigns.normalization import compute_name_key
from exports.import_report import Finding
from exports.importing import paths
from exports.importing.references import Reference
from exports.importing.scanned_files import ScannedDocument, ScannedImage

# A `Finding` stands for a file that was skipped.
type File = ScannedDocument | ScannedImage | Finding

# Docusaurus drops this prefix from each name in a URL.
_NUMBER_PREFIX_PATTERN = re.compile(r"(?<![^/])\d+[-_. ]+(?=[^\W\d])")
_NOTION_URL_PATTERN = re.compile(r"https://[\w.-]*notion\.(?:so|site)/[^?#]*([0-9a-f]{32})")
# The site's root in Docusaurus, Markdown's current directory, and parent directories.
_ROOT_PREFIX_PATTERN = re.compile(r"^(?:@site/|/|\.\.?/)+")


class FileIndex:
    def __init__(self, files: Iterable[File]) -> None:
        self._files_by_path: dict[str, File] = {}
        self._files_by_key: dict[str, File] = {}
        self._keys_by_last_name: dict[str, list[str]] = defaultdict(list)
        self._documents_by_name: dict[str, ScannedDocument] = {}
        keyed_files = []
        for file in files:
            self._files_by_path[file.path] = file
            keyed_files += [(rank, key, file) for rank, key in enumerate(_list_keys(file))]
            if isinstance(file, ScannedDocument):
                names = [*file.aliases, file.title, *file.slugs, paths.find_notion_id(file.path)]
                for name in filter(None, names):
                    self._documents_by_name.setdefault(compute_name_key(name), file)
        for _rank, key, file in sorted(keyed_files, key=lambda keyed_file: keyed_file[0]):
            if key not in self._files_by_key:
                self._files_by_key[key] = file
                self._keys_by_last_name[posixpath.basename(key)].append(key)

    def resolve_reference(
        self, document: ScannedDocument, reference: Reference
    ) -> tuple[File | None, str]:
        """Return the file that `reference` names in `document`, and the text after its "#"."""
        if reference.target in document.embedded_images:
            return document.embedded_images[reference.target], ""
        if reference.is_url:
            match = _NOTION_URL_PATTERN.match(reference.target)
            return self._documents_by_name.get(match[1]) if match else None, ""
        name, _separator, fragment = reference.target.partition("#")
        if not name:
            return document, unquote(fragment)
        # A file's name can contain "#", "?" or "%".
        readings = [(name, fragment), (reference.target, "")]
        if not reference.is_wiki:
            readings.insert(0, (unquote(name.partition("?")[0]), unquote(fragment)))
        for path, heading in dict.fromkeys(readings):
            if file := self._find_file(document, path.strip().replace("\\", "/"), reference):
                return file, heading
        return None, ""

    def find_portrait(self, document: ScannedDocument) -> ScannedImage | None:
        """Return the image beside `document` that has its name."""
        stems = [paths.get_display_name(document.path)]
        if paths.is_index_path(document.path):
            stems.append("portrait")
        directory = posixpath.dirname(document.path)
        for stem in stems:
            for suffix in paths.IMAGE_SUFFIXES:
                file = self._files_by_key.get(_build_key(posixpath.join(directory, stem + suffix)))
                if isinstance(file, ScannedImage):
                    return file
        return None

    def _find_file(self, document: ScannedDocument, path: str, reference: Reference) -> File | None:
        directory = posixpath.dirname(document.path)
        relative_path = posixpath.normpath(posixpath.join(directory, path))
        # Two names can differ only in case.
        if file := self._files_by_path.get(relative_path) or self._files_by_path.get(
            f"{relative_path}.md"
        ):
            return file
        if file := self._files_by_key.get(_build_key(relative_path)):
            return file
        is_image = paths.get_suffix(path) in paths.IMAGE_SUFFIXES
        if path.startswith("..") and not is_image:
            # On a generated site, "notes/a.md" is served at "notes/a/".
            page_directory = posixpath.splitext(document.path)[0]
            return self._files_by_key.get(_build_key(posixpath.join(page_directory, path)))
        suffix = _build_key(_ROOT_PREFIX_PATTERN.sub("", path))
        if file := self._find_by_suffix(suffix, _build_key(directory)):
            return file
        name = path if reference.is_wiki else posixpath.basename(suffix)
        return self._documents_by_name.get(compute_name_key(name))

    def _find_by_suffix(self, suffix: str, directory_key: str) -> File | None:
        """Of the paths that end with `suffix`, choose the closest to `directory_key`."""
        candidates = self._keys_by_last_name.get(posixpath.basename(suffix), ())
        keys = [key for key in candidates if f"/{key}".endswith(f"/{suffix}")]
        directories = directory_key.split("/")

        def compute_distance(key: str) -> tuple[int, int]:
            names = key.split("/")
            return -paths.count_shared_names(directories, names[:-1]), len(names)

        return self._files_by_key[min(keys, key=compute_distance)] if keys else None


def _build_key(path: str) -> str:
    return unicodedata.normalize("NFC", posixpath.normpath(path)).casefold()


def _list_keys(file: File) -> Iterator[str]:
    """Yield each path by which a link can name `file`, the most exact first."""
    key = _build_key(file.path)
    yield key
    stem, suffix = posixpath.splitext(key)
    if suffix in paths.MARKDOWN_SUFFIXES or isinstance(file, ScannedDocument):
        yield stem
        url_path = posixpath.dirname(stem) or "." if paths.is_index_path(key) else stem
        yield url_path
        yield _NUMBER_PREFIX_PATTERN.sub("", url_path)
