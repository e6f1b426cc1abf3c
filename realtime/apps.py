from importlib import import_module

from django.apps import AppConfig


class RealtimeConfig(AppConfig):
    name = "realtime"

    def ready(self) -> None:
        """Connect the signal receivers, so that a process with no socket also publishes."""
        import_module("realtime.subscriptions")
