from datetime import timedelta

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.models import User
from realtime.sessions import filter_valid_session_keys, find_user_id

INVALIDATIONS = {
    "password-changed": lambda: User.objects.update(password="changed"),
    "suspended": lambda: User.objects.update(is_active=False),
    "signed-out": lambda: Session.objects.all().delete(),
    "expired": lambda: Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1)),
    "anonymous": lambda: Session.objects.update(session_data=SessionStore().encode({"a": 1})),
}


@pytest.mark.parametrize("invalidate", INVALIDATIONS.values(), ids=INVALIDATIONS)
def test_session_is_rejected_once_invalidated(db, client, invalidate):
    user = User.objects.create_user("greta", name="Greta")
    client.force_login(user)
    session_key = client.session.session_key
    assert find_user_id(session_key) == user.pk
    assert filter_valid_session_keys([session_key, "unknown"]) == {session_key}

    invalidate()

    assert find_user_id(session_key) is None
    assert filter_valid_session_keys([session_key]) == set()
