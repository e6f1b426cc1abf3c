"""Checks the sessions of sockets, without the ORM overhead of `django.contrib.auth.get_user`.

A suspension or a password change does not delete the session row, so its auth hash is checked too.
"""

from collections.abc import Collection
from functools import lru_cache

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.models import Session
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from accounts.models import User
from campaigns.query_cache import select_first_row

AUTH_HASH_CACHE_SIZE = 20_000


def find_user_id(session_key: str) -> int | None:
    """Return the user who is signed in with `session_key`."""
    session = select_first_row(
        lambda key: Session.objects.filter(pk=key).values_list("session_data", "expire_date"),
        session_key,
    )
    if not session or session[1] <= timezone.now():
        return None
    user_id, _auth_hash = _decode_session(session[0])
    password = select_first_row(
        lambda pk: User.objects.filter(pk=pk, is_active=True).values_list("password", flat=True),
        user_id,
    )
    return user_id if _has_current_auth_hash(session[0], password) else None


def filter_valid_session_keys(session_keys: Collection[str]) -> set[str]:
    """Return those of `session_keys` for which `find_user_id` finds a user, in two queries."""
    sessions = Session.objects.filter(pk__in=session_keys, expire_date__gt=timezone.now())
    data_by_key = dict(sessions.values_list("pk", "session_data"))
    user_ids = {key: _decode_session(data)[0] for key, data in data_by_key.items()}
    users = User.objects.filter(pk__in=user_ids.values(), is_active=True)
    passwords = dict(users.values_list("pk", "password"))
    return {
        key
        for key, data in data_by_key.items()
        if _has_current_auth_hash(data, passwords.get(user_ids[key]))
    }


def _has_current_auth_hash(session_data: str, password: str | None) -> bool:
    _user_id, auth_hash = _decode_session(session_data)
    return password is not None and constant_time_compare(auth_hash, _compute_auth_hash(password))


@lru_cache(maxsize=AUTH_HASH_CACHE_SIZE)
def _compute_auth_hash(password: str) -> str:
    return User(password=password).get_session_auth_hash()


@lru_cache(maxsize=AUTH_HASH_CACHE_SIZE)
def _decode_session(session_data: str) -> tuple[int, str]:
    """Return the user's id and the auth hash, or 0 and "" for an anonymous session."""
    values = Session(session_data=session_data).get_decoded()
    return int(values.get(SESSION_KEY, 0)), values.get(HASH_SESSION_KEY, "")
