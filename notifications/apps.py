from django.apps import AppConfig

from campaigns.discovery import import_app_modules


class NotificationsConfig(AppConfig):
    name = "notifications"

    def ready(self) -> None:
        """Import the modules that register delivery channels and message builders."""
        import_app_modules("channel", "message_builders")
