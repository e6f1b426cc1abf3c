"""Maps the exceptions of commands, selectors and django-ninja to problem details."""

import logging
from http import HTTPStatus

from django.db import OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from ninja.errors import AuthenticationError, ValidationError

from accounts.rate_limits import get_retry_delay_seconds
from api.problems import FieldError, ProblemError, build_validation_error
from campaigns.commands import (
    CommandRejectedError,
    InvalidFormError,
    RateLimitedError,
    RoleDeniedError,
    SubjectNotFoundError,
)

DATABASE_RETRY_DELAY_SECONDS = 2
HANDLED_EXCEPTION_TYPES = (
    ProblemError,
    AuthenticationError,
    ValidationError,
    Http404,
    CommandRejectedError,
    OperationalError,
)

logger = logging.getLogger(__name__)


def handle_exception(request: HttpRequest, error: object) -> HttpResponse:
    return _convert_exception(error).build_response()


def _convert_exception(error: object) -> ProblemError:
    match error:
        case ProblemError():
            return error
        case AuthenticationError():
            detail = "The Authorization header must be `Bearer`, followed by a valid token."
            headers = {"WWW-Authenticate": "Bearer"}
            return ProblemError(HTTPStatus.UNAUTHORIZED, detail, headers=headers)
        case ValidationError():
            return build_validation_error({item["loc"][-1]: item["msg"] for item in error.errors})
        case Http404() | SubjectNotFoundError():
            detail = "The object does not exist, or the token's seat cannot view it."
            return ProblemError(HTTPStatus.NOT_FOUND, detail)
        case RateLimitedError():
            headers = {"Retry-After": str(get_retry_delay_seconds(error.limit_name, error.key))}
            return ProblemError(HTTPStatus.TOO_MANY_REQUESTS, error.message, headers=headers)
        case RoleDeniedError():
            return ProblemError(HTTPStatus.FORBIDDEN, error.message)
        case CommandRejectedError() if error.field or isinstance(error, InvalidFormError):
            errors = [FieldError(field=error.field, detail=error.message)] if error.field else []
            return ProblemError(HTTPStatus.UNPROCESSABLE_CONTENT, error.message, errors=errors)
        case CommandRejectedError():
            return ProblemError(HTTPStatus.CONFLICT, error.message, confirmed=error.confirmed)
        case _:
            logger.error("An API request failed with a database error: %s", error)
            detail = "The database is unavailable. Retry with the same Idempotency-Key."
            headers = {"Retry-After": str(DATABASE_RETRY_DELAY_SECONDS)}
            return ProblemError(HTTPStatus.SERVICE_UNAVAILABLE, detail, headers=headers)
