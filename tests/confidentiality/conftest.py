import logging

import pytest

from tests.confidentiality.pushes import PUSH_ORIGIN
from tests.confidentiality.rules.campaign import WEBHOOK_ORIGIN


@pytest.fixture
def machine_environment(db, settings, caplog):
    settings.WEBHOOK_ORIGINS = [WEBHOOK_ORIGIN]
    settings.PUSH_ORIGINS = [PUSH_ORIGIN]
    settings.MAILERS = {"default": {"BACKEND": "django.core.mail.backends.dummy.EmailBackend"}}
    # Each 404 logs a warning, and a long run would keep them all.
    caplog.set_level(logging.ERROR, logger="django.request")
