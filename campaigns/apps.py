from django.apps import AppConfig

from campaigns.discovery import import_app_modules


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        """Import the modules that register commands, event types, pages, panels and dialogs."""
        import_app_modules("actions", "components", "events")
