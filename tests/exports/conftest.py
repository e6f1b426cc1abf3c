import pytest

from tests.exports.full_campaign import populate_campaign
from tests.exports.helpers import SAMPLE_PATH, read_zip_members


@pytest.fixture
def full_campaign(campaign):
    return populate_campaign(campaign)


@pytest.fixture
def sample_files(db):
    return read_zip_members(SAMPLE_PATH.read_bytes())
