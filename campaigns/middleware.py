from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from campaigns.worker_pool import WorkerPoolError


class WorkerPoolErrorMiddleware(MiddlewareMixin):
    """Answers 503 for any view whose job was refused or aborted."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, WorkerPoolError):
            return None
        response = HttpResponse(
            error.get_user_message(), "text/plain; charset=utf-8", HTTPStatus.SERVICE_UNAVAILABLE
        )
        add_never_cache_headers(response)
        return response
