import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.apps import StaticFilesConfig
from django.contrib.staticfiles.finders import find, get_finders
from django.core.files.storage import Storage
from django.core.management import call_command
from servestatic.storage import CompressedManifestStaticFilesStorage

from regard_site.static_bundles import build_bundle

# These are served with their imports inlined.
BUNDLE_NAMES = (
    "css/site-bundle.css",
    "css/campaign-bundle.css",
    "css/table-bundle.css",
    "js/entry-points/table.js",
    "js/notifications/start.js",
)


class HashedStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Adds content hashes to file names and JavaScript imports, for indefinite caching."""

    support_js_module_import_aggregation = True

    def post_process(self, paths: dict[str, tuple[Storage, str]], **options: Any) -> Iterator[Any]:
        """Replace the collected copy of each of `BUNDLE_NAMES`, and hash that copy."""
        if not options.get("dry_run"):
            for name in BUNDLE_NAMES:
                Path(self.path(name)).write_text(build_bundle(name, read_static_source))
                paths[name] = (self, name)
        yield from super().post_process(paths, **options)


class FilteredStaticFilesConfig(StaticFilesConfig):
    # Pages load only htmx-2.min.js from django-htmx.
    ignore_patterns = [".*", "*~", "ext", "htmx-2.js", "htm*x-4*", "django-htmx.js"]


def read_static_source(name: str) -> str:
    return Path(str(find(name))).read_text()


def collect_static_files() -> None:
    """Run `collectstatic` only if a source changed: it is slow, and others may be serving."""
    stamp_path = Path(settings.STATIC_ROOT, ".sources")
    source_hash = _hash_source_files()
    if not stamp_path.exists() or stamp_path.read_text() != source_hash:
        call_command("collectstatic", interactive=False, verbosity=0)
        stamp_path.write_text(source_hash)


def _hash_source_files() -> str:
    digest = hashlib.blake2s(repr(BUNDLE_NAMES).encode())
    for finder in get_finders():
        static_files = finder.list(FilteredStaticFilesConfig.ignore_patterns)
        for name, path in sorted((name, storage.path(name)) for name, storage in static_files):
            digest.update(name.encode() + Path(path).read_bytes())
    return digest.hexdigest()
