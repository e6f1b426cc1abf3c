import pytest

from tests.commands.sheets import CharacterFixture


@pytest.fixture
def wren(campaign):
    return CharacterFixture(campaign)
