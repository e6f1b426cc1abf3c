import pytest
from django.utils import translation

from tests.support.campaign import CampaignFixture
from tests.support.commit_hooks import install_commit_hook_runner


@pytest.fixture(autouse=True)
def default_language():
    """Deactivate the language that a previous test's request may have left active."""
    translation.deactivate()


@pytest.fixture(autouse=True)
def commit_hooks(monkeypatch):
    install_commit_hook_runner(monkeypatch)


@pytest.fixture
def campaign(db):
    return CampaignFixture()
