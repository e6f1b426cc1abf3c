"""Records, lists and ends the sessions of users."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY, user_logged_in
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import Device, User
from accounts.user_agents import describe_browser

RECORD_INTERVAL = timedelta(hours=1)
# Keys of the session's data. Django loads it on every request, so reading them costs no query.
RECORDED_AT_KEY = "device_recorded_at"
SIGNED_OUT_USER_KEY = "signed_out_user_id"


@receiver(user_logged_in)
def record_device(request: HttpRequest, user: User, **_signal: Any) -> None:
    """Create or update the `Device` of the request's session.

    Modifying the session also extends it and its cookie, which is a guest's only credential.
    """
    now = timezone.now()
    request.session[RECORDED_AT_KEY] = now.timestamp()
    if request.session.session_key is None:
        # `auth.login` flushed the session. Saving it generates the new key.
        request.session.save()
    browser = describe_browser(request.headers.get("User-Agent", ""))
    Device.objects.update_or_create(
        session_key=request.session.session_key,
        defaults={"user": user, "browser": browser, "last_used_at": now},
    )


def is_record_outdated(request: HttpRequest) -> bool:
    recorded_at: float = request.session.get(RECORDED_AT_KEY, 0)
    return recorded_at < (timezone.now() - RECORD_INTERVAL).timestamp()


def list_signed_in_devices(users: Iterable[User]) -> list[Device]:
    """Return the devices of `users` that have a valid session, most recently used first."""
    devices = Device.objects.filter(user__in=users).select_related("user")
    sessions = _query_sessions(devices).filter(expire_date__gt=timezone.now())
    auth_hashes = {session.pk: session.get_decoded().get(HASH_SESSION_KEY) for session in sessions}
    return [
        device
        for device in devices.order_by("-last_used_at")
        if auth_hashes.get(device.session_key) == device.user.get_session_auth_hash()
    ]


def can_be_notified(user: User) -> bool:
    """A suspended user cannot open a link, and neither can a guest who has signed out."""
    return user.is_active and (not user.is_guest or bool(list_signed_in_devices([user])))


def delete_sessions(devices: QuerySet[Device]) -> None:
    _query_sessions(devices).delete()


def delete_expired_devices() -> None:
    cookie_lifetime = timedelta(seconds=settings.SESSION_COOKIE_AGE)
    Device.objects.filter(last_used_at__lt=timezone.now() - cookie_lifetime).delete()


def remember_signed_out_user(request: HttpRequest) -> None:
    """If the cookie names a deleted session, store that session's user in a new anonymous one.

    This response discards the cookie, and may answer a script instead of a page load.
    """
    cookie = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
    if cookie.isalnum() and request.session.session_key is None:
        device = Device.objects.filter(session_key=cookie).first()
        if device:
            request.session[SIGNED_OUT_USER_KEY] = device.user_id


def find_signed_out_user(request: HttpRequest) -> User | None:
    """Return the user whose session on this device was ended elsewhere, or is suspended."""
    user_id = request.session.get(SESSION_KEY) or request.session.get(SIGNED_OUT_USER_KEY)
    if request.user.is_authenticated or user_id is None:
        return None
    return User.objects.filter(pk=user_id).first()


def _query_sessions(devices: QuerySet[Device]) -> QuerySet[Session]:
    return Session.objects.filter(pk__in=devices.values("session_key"))
