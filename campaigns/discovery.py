"""Finds and imports the modules that fill the registries."""

from importlib import import_module
from pathlib import Path

from django.apps import apps


def import_app_modules(*names: str) -> None:
    """Import, in every project app, each module in `names` or inside a package in `names`."""
    for app in apps.get_app_configs():
        if app.name.startswith("django"):
            continue
        app_directory = Path(app.path)
        for path in sorted(app_directory.rglob("[a-z]*.py")):
            parts = path.relative_to(app_directory.parent).with_suffix("").parts
            if not set(names).isdisjoint(parts):
                import_module(".".join(parts))
