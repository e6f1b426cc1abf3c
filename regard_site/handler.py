"""Django's ASGI handler, with one thread switch per request instead of six."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, HttpResponseBase
from servestatic.middleware import ServeStaticMiddleware

from api.paths import EVENT_STREAM_PATH
from realtime.executors import release_connection
from regard_site.origins import AsgiApplication

# Threads and their SQLite connections are long-lived. Requests beyond this count are queued.
THREAD_COUNT = 64


def normalize_path(application: AsgiApplication) -> AsgiApplication:
    """Add PATH_PREFIX to a path that lacks it, and ignore the client's `Daphne-Root-Path` header.

    Some proxies strip the prefix, and a health check does not know it. Django prefixes each
    `reverse()` with `root_path`, and those URLs are cached for all seats.
    """

    async def call_application(scope: dict[str, Any], receive: Any, send: Any) -> None:
        path = scope["path"]
        if not f"{path}/".startswith(f"{settings.PATH_PREFIX}/"):
            path = settings.PATH_PREFIX + path
        await application({**scope, "path": path, "root_path": ""}, receive, send)

    return call_application


class ThreadPoolASGIHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        executor = ThreadPoolExecutor(THREAD_COUNT, "request")
        async_handler = sync_to_async(
            self.handle_in_thread, thread_sensitive=False, executor=executor
        )
        # This is the only asynchronous middleware, so it wraps the synchronous chain.
        self.static_middleware = ServeStaticMiddleware(async_handler)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["path"].endswith(EVENT_STREAM_PATH):
            # The base method keeps one thread per request for signal receivers, until it ends.
            await self.handle(scope, receive, send)
        else:
            await super().__call__(scope, receive, send)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        response: HttpResponseBase = await self.static_middleware(request)
        return response

    def handle_in_thread(self, request: HttpRequest) -> HttpResponseBase:
        try:
            return self.get_response(request)
        finally:
            release_connection()
