import io
import logging

import pytest
from django.db import IntegrityError, OperationalError

from accounts.models import User
from regard_site.log_formatter import RedactingFormatter

SECRET = "the-heir-lives"


@pytest.fixture
def logger():
    logger, stream = logging.Logger("site"), io.StringIO()
    handler = logging.StreamHandler(stream)
    handler.setFormatter(RedactingFormatter())
    logger.addHandler(handler)
    logger.get_output = stream.getvalue
    return logger


def test_formatter_keeps_traceback_and_redacts_exception_message(logger):
    try:
        try:
            int(SECRET)
        except ValueError as cause:
            raise KeyError(SECRET) from cause
    except KeyError as error:
        logger.exception("Exception inside application: %s", error)
        logger.error(f"Task failed\nfuture: {error!r}")
    assert SECRET not in logger.get_output()
    assert all(part in logger.get_output() for part in ("ValueError", "KeyError", "int(SECRET)"))


def test_formatter_redacts_row_values_in_integrity_error(db, logger):
    User.objects.create_user(SECRET)
    with pytest.raises(IntegrityError) as exception_info:
        User.objects.create_user(SECRET)
    logger.error("failed", exc_info=exception_info.value)
    assert "IntegrityError" in logger.get_output()
    assert SECRET not in logger.get_output()


def test_formatter_keeps_operational_error_message_and_redacts_token(logger):
    logger.error("%s: %s", f"/join/{'x' * 32}/", OperationalError("database or disk is full"))
    assert logger.get_output() == "/join/[token]/: OperationalError: database or disk is full\n"
