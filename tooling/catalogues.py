"""Compiles the translation catalogues with Babel, so that GNU gettext is not required.

Each language has a variant for campaigns that call the GM "Time": see `campaigns/language.py`.
"""

import os
import re
import tomllib
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

# Imported on first use, because there is usually nothing to compile.
lazy from babel.messages import Catalog
lazy from babel.messages.mofile import write_mo
lazy from babel.messages.pofile import read_po

LOCALE_DIR = Path(__file__).resolve().parent.parent / "regard_site" / "locale"
PHRASES_FILE_NAME = "time.toml"
SOURCE_LANGUAGE = "en"
# Django's directory name for the language suffix `-x-time`.
VARIANT_DIRECTORY_SUFFIX = "_X-time"


def list_po_files(locale_dir: Path = LOCALE_DIR) -> list[Path]:
    return sorted(locale_dir.glob("*/LC_MESSAGES/*.po"))


def read_catalogue(po_path: Path) -> Catalog:
    with po_path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def compile_catalogues(locale_dir: Path = LOCALE_DIR) -> list[Path]:
    """Recompile each `.mo` file whose sources changed, and return all `.mo` paths."""
    po_paths = {po_path.parts[-3]: po_path for po_path in list_po_files(locale_dir)}
    mo_paths = [
        _compile_if_stale(po_path.with_suffix(".mo"), [po_path], partial(read_catalogue, po_path))
        for po_path in po_paths.values()
    ]
    phrases_path = locale_dir / PHRASES_FILE_NAME
    if not phrases_path.exists():
        return mo_paths
    # English has no catalogue, and every other one lists the English messages.
    po_paths[SOURCE_LANGUAGE] = next(iter(po_paths.values()))
    for language, phrases in tomllib.loads(phrases_path.read_text(encoding="utf-8")).items():
        mo_path = locale_dir / f"{language}{VARIANT_DIRECTORY_SUFFIX}/LC_MESSAGES/django.mo"
        build_catalogue = partial(_build_variant, po_paths[language], language, phrases)
        sources = [po_paths[language], phrases_path]
        mo_paths.append(_compile_if_stale(mo_path, sources, build_catalogue))
    return mo_paths


def _compile_if_stale(
    mo_path: Path, source_paths: list[Path], build_catalogue: Callable[[], Catalog]
) -> Path:
    # The mtime is copied and compared for equality, so an older source also counts as changed.
    mtime_ns = max(path.stat().st_mtime_ns for path in source_paths)
    if not mo_path.exists() or mo_path.stat().st_mtime_ns != mtime_ns:
        mo_path.parent.mkdir(parents=True, exist_ok=True)
        # Write atomically, because several processes can start concurrently.
        temporary_path = mo_path.with_suffix(f".{os.getpid()}.mo")
        with temporary_path.open("wb") as mo_file:
            write_mo(mo_file, build_catalogue())
        os.utime(temporary_path, ns=(mtime_ns, mtime_ns))
        temporary_path.replace(mo_path)
    return mo_path


def _build_variant(po_path: Path, language: str, phrases: Mapping[str, str]) -> Catalog:
    """Return every message in `language`, with the keys of `phrases` replaced by their values."""
    ordered_phrases = sorted(phrases, key=len, reverse=True)
    pattern = re.compile("|".join(map(_build_phrase_regex, ordered_phrases)))
    replacements = {phrase.strip("^$"): replacement for phrase, replacement in phrases.items()}
    replace_phrases = partial(pattern.sub, lambda match: replacements[match[0]])

    catalogue = read_catalogue(po_path)
    variant = Catalog(locale=language, fuzzy=False)
    if language != SOURCE_LANGUAGE:
        # Copies `Plural-Forms`, which can differ from Babel's default for the locale.
        variant.mime_headers = catalogue.mime_headers
    for message in catalogue:
        text = message.id if language == SOURCE_LANGUAGE else message.string
        if not message.id or not text:
            continue
        if isinstance(text, str):
            variant.add(message.id, replace_phrases(text), context=message.context)
        else:
            variant.add(message.id, tuple(map(replace_phrases, text)), context=message.context)
    return variant


def _build_phrase_regex(phrase: str) -> str:
    start = "^" if phrase.startswith("^") else r"\b"
    end = "$" if phrase.endswith("$") else r"\b"
    return start + re.escape(phrase.strip("^$")) + end
