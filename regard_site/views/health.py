from channels.generic.websocket import AsyncWebsocketConsumer
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from regard_site.health import is_database_available


@require_safe
def check_health(request: HttpRequest) -> HttpResponse:
    """Check the database only: the site works without Redis, so an outage needs no restart."""
    if is_database_available():
        return HttpResponse("ok\n", content_type="text/plain")
    return HttpResponse("The database does not answer.\n", content_type="text/plain", status=503)


class HealthConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    """Sends one frame and closes, so that `regard doctor` can test a proxy without a session."""

    channel_layer_alias = "none"

    async def connect(self) -> None:
        await self.accept()
        await self.send("ok", close=True)
