"""Write operations on accounts."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts.devices import delete_sessions
from accounts.links import build_public_url
from accounts.models import AccountLink, SitePolicy, User
from accounts.signals import credentials_revoked, guest_merged, guest_registered, sessions_ended

Purpose = AccountLink.Purpose


class LinkAlreadyUsedError(Exception):
    """The link was consumed by a concurrent request."""


def create_owner_link() -> str | None:
    """Return a URL that creates the owner's account, or None if an owner exists."""
    if User.objects.filter(is_owner=True).exists():
        return None
    _link, token = AccountLink.create_with_token(timedelta(days=7), purpose=Purpose.OWNER)
    # The link does not work through the tunnel of `regard serve --share`.
    base_url: str = settings.LOCAL_URL or settings.PUBLIC_URL
    return base_url + reverse("sign_up_by_link", args=[token])


def create_sign_up_link() -> str:
    _link, token = AccountLink.create_with_token(timedelta(days=7), purpose=Purpose.SIGN_UP)
    return build_public_url("sign_up_by_link", token)


def create_reset_link(user: User) -> str:
    expire_links(purpose=Purpose.RESET, user=user)
    _link, token = AccountLink.create_with_token(
        timedelta(days=1), purpose=Purpose.RESET, user=user
    )
    return build_public_url("reset_password", token)


def expire_links(**filters: object) -> int:
    return AccountLink.query_unexpired().filter(**filters).update(expires_at=timezone.now())


def consume_link(link: AccountLink) -> None:
    if link.purpose == Purpose.OWNER:
        # Each server start prints an owner link; using one must expire all of them.
        was_consumed = expire_links(purpose=Purpose.OWNER) > 0
    else:
        was_consumed = link.mark_used()
    if not was_consumed:
        raise LinkAlreadyUsedError


def create_account(user: User, link: AccountLink | None) -> None:
    """Save `user` as a full account. A guest keeps the same row, and therefore its seats."""
    was_guest = user.is_guest
    with transaction.atomic():
        if link:
            consume_link(link)
            user.is_owner = link.purpose == Purpose.OWNER
        user.is_guest = False
        user.save()
    # Sent after the commit: receivers lock campaigns, which must precede SQLite's write lock.
    if was_guest:
        guest_registered.send(User, user=user)


@transaction.atomic
def save_password(user: User, link: AccountLink | None = None) -> None:
    if link:
        consume_link(link)
    user.save(update_fields=["password"])
    expire_links(purpose=Purpose.RESET, user=user)


def notify_sessions_ended(user_id: int) -> None:
    sessions_ended.send(User, user_id=user_id)


def revoke_other_devices(user: User, current_session_key: str | None = None) -> None:
    """End every session of `user`, and every session on its seats, but `current_session_key`."""
    # A guest has no password to sign in with after a suspension, so its own session is kept.
    if not user.is_guest:
        delete_sessions(user.devices.exclude(session_key=current_session_key))
    credentials_revoked.send(User, user=user)
    notify_sessions_ended(user.pk)


def merge_guest(guest: User, account: User) -> None:
    guest_merged.send(User, guest=guest, account=account)


def set_suspended(user: User, *, suspended: bool) -> None:
    user.is_active = not suspended
    user.save(update_fields=["is_active"])
    expire_links(purpose=Purpose.RESET, user=user)
    if suspended:
        revoke_other_devices(user)


def set_sign_up_policy(*, is_open: bool) -> None:
    SitePolicy(pk=1, sign_up_is_open=is_open).save()
