from importlib import import_module

from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "search"

    def ready(self) -> None:
        """This module registers the signal receivers on import."""
        import_module("search.receivers")
