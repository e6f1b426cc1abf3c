import pytest

from accounts.models import User

PASSWORD = "salt and lanterns"


@pytest.fixture
def ana(db):
    return User.objects.create_user("ana", PASSWORD, name="Ana")
