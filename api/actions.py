"""Creates and revokes tokens. A token never outlasts the access of whoever created it."""

import secrets
from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db.models.signals import m2m_changed
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.links import hash_token
from accounts.models import User
from accounts.signals import credentials_revoked
from api.limits import MAX_TOKENS_PER_SEAT
from api.models import ApiToken
from api.selectors.tokens import TokenData, query_user_tokens
from campaigns.access import require_found, require_seat_uid
from campaigns.commands import CommandRejectedError
from campaigns.models import Seat
from campaigns.signals import campaign_restored, post_update, seat_reassigned
from campaigns.transactions import CommandContext, get_write_lock, lock_campaign

# Lets a secret scanner recognize a token.
TOKEN_PREFIX = "regard_"
LAST_USE_PRECISION = timedelta(minutes=1)


def create_user_token(user: User, campaign_uid: str, name: str, *, is_read_only: bool) -> str:
    """Return the secret of a new token for the seat that `user` holds."""
    seat_uid = require_seat_uid(user.pk, campaign_uid)
    with lock_campaign(campaign_uid, seat_uid) as context:
        # The seat may have changed holders before the lock was taken.
        require_seat_uid(user.pk, campaign_uid)
        return create_token(context, name, is_read_only=is_read_only, creator=user)


def create_token(
    context: CommandContext, name: str, *, is_read_only: bool, creator: User | None = None
) -> str:
    """Return the secret of a new token for the viewer's seat. Only its hash is stored."""
    if ApiToken.objects.filter(seat=context.seat_id).count() >= MAX_TOKENS_PER_SEAT:
        message = _("A seat has at most %(count)d tokens. Revoke one first.")
        raise CommandRejectedError(message % {"count": MAX_TOKENS_PER_SEAT})
    secret = TOKEN_PREFIX + secrets.token_hex(24)
    ApiToken.objects.create(
        seat_id=require_found(context.seat_id),
        creator=creator,
        name=name,
        digest=hash_token(secret),
        is_read_only=is_read_only,
    )
    return secret


def revoke_token(user: User, token_uid: str) -> None:
    query_user_tokens(user).filter(uid=token_uid).delete()


def record_token_use(token: TokenData) -> None:
    now = timezone.now()
    if not token.last_used_at or now - token.last_used_at >= LAST_USE_PRECISION:
        with get_write_lock():
            ApiToken.objects.filter(pk=token.pk).update(last_used_at=now)


@receiver(post_update, sender=Seat)
def revoke_tokens_of_removed_seat(
    campaign_id: int, uid: str, field_names: Collection[str], **_signal: Any
) -> None:
    if "removed_at" in field_names:
        ApiToken.objects.filter(seat__campaign=campaign_id, seat__uid=uid).delete()


@receiver(seat_reassigned)
def revoke_tokens_of_reassigned_seat(seat: Seat, **_signal: Any) -> None:
    ApiToken.objects.filter(seat=seat).delete()


@receiver(m2m_changed, sender=Seat.holders.through)
def revoke_tokens_of_removed_holders(
    instance: object, action: str, pk_set: Collection[int], **_signal: Any
) -> None:
    """The host's tokens have no creator, so they are revoked with the last holder."""
    if action == "post_remove" and isinstance(instance, Seat):
        tokens = ApiToken.objects.filter(seat=instance)
        if instance.holders.exists():
            tokens = tokens.filter(creator__in=pk_set)
        tokens.delete()


@receiver(credentials_revoked)
def revoke_tokens_of_user(user: User, **_signal: Any) -> None:
    ApiToken.objects.filter(seat__holders=user).delete()


@receiver(campaign_restored)
def revoke_tokens_of_restored_campaign(context: CommandContext, **_signal: Any) -> None:
    ApiToken.objects.filter(seat__campaign=context.snapshot.pk).delete()
