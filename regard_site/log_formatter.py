"""A log formatter that keeps exception types and locations, and redacts user content and tokens."""

import copy
import logging
import re
import traceback
from typing import Any

import psycopg
import redis
from django.db import InterfaceError, OperationalError
from django.template import TemplateDoesNotExist

# A link token is one URL path segment, and error messages include the request path.
TOKEN_PATTERN = re.compile(r"(?<=/)[\w-]{22,}")
# Messages of these exceptions describe the system or the code. Others may contain user content.
SAFE_EXCEPTION_TYPES = (
    AttributeError,
    ImportError,
    InterfaceError,
    NameError,
    OSError,
    OperationalError,
    TemplateDoesNotExist,
    psycopg.OperationalError,
    redis.ConnectionError,
)


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        redacted = copy.copy(record)
        if isinstance(record.args, tuple):
            redacted.args = tuple(map(_redact_exception, record.args))
        redacted.msg = _redact_exception(record.msg)
        # Keep only the first line: asyncio appends the task's repr, with its exception message.
        first_line = redacted.getMessage().partition("\n")[0]
        redacted.msg = TOKEN_PATTERN.sub("[token]", first_line)
        redacted.args = None
        redacted.exc_text = None
        return super().format(redacted)

    def formatException(self, ei: Any) -> str:
        chain: list[BaseException] = []
        error = ei[1]
        while error and error not in chain:
            chain.append(error)
            error = error.__cause__ or error.__context__
        return "\n\nWhich led to:\n".join(map(_format_traceback, reversed(chain)))


def _format_traceback(error: BaseException) -> str:
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"Traceback (most recent call last):\n{frames}{_redact_exception(error)}"


def _redact_exception(value: object) -> object:
    if not isinstance(value, BaseException):
        return value
    if not isinstance(value, SAFE_EXCEPTION_TYPES):
        return f"{type(value).__name__}: [not logged]"
    first_line = str(value).partition("\n")[0]
    return f"{type(value).__name__}: {TOKEN_PATTERN.sub('[token]', first_line)}"
