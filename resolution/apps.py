from importlib import import_module

from django.apps import AppConfig


class ResolutionConfig(AppConfig):
    name = "resolution"

    def ready(self) -> None:
        import_module("resolution.sheet_extension")
        import_module("resolution.selectors.images")
