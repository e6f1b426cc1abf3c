"""Stores, confirms and deletes a user's address. Each link carries its signed uid."""

from dataclasses import dataclass
from datetime import timedelta

from django.core import mail, signing
from django.db import transaction
from django.db.models import QuerySet

from accounts.links import build_public_url
from accounts.models import User
from campaigns.language import get_base_language
from notifications.models import EmailAddress
from notifications.outbox.queue import enqueue_message

CONFIRMATION_CHANNEL_NAME = "email_confirmation"
CONFIRMATION_LIFETIME = timedelta(days=2)


@dataclass(frozen=True)
class AddressStatus:
    address: str
    is_confirmed: bool
    was_rejected: bool


@dataclass(frozen=True)
class SignedLink:
    """A URL with one argument, `token`. `url_name` is the salt, so a token has one purpose."""

    url_name: str
    max_age: timedelta | None

    def build_url(self, row: EmailAddress) -> str:
        token = self._build_signer().sign(row.uid.hex)
        return build_public_url(self.url_name, token)

    def query_address(self, token: str) -> QuerySet[EmailAddress]:
        """Raise `signing.BadSignature` if `token` is invalid or has expired."""
        return EmailAddress.objects.filter(uid=self._build_signer().unsign(token, self.max_age))

    def _build_signer(self) -> signing.TimestampSigner:
        # The log formatter redacts each long path segment, so the token has three.
        return signing.TimestampSigner(salt=self.url_name, sep="/")


CONFIRMATION_LINK = SignedLink("confirm_email", CONFIRMATION_LIFETIME)
UNSUBSCRIBE_LINK = SignedLink("unsubscribe_email", max_age=None)


def is_email_enabled() -> bool:
    return "default" in mail.mailers


def find_address_status(user: User) -> AddressStatus | None:
    row = EmailAddress.objects.filter(user=user).first()
    return AddressStatus(row.address, row.is_confirmed, row.was_rejected) if row else None


@transaction.atomic
def replace_address(user: User, address: str, time_zone: str) -> None:
    """Store `address` as unconfirmed, and queue its confirmation message."""
    delete_address(user)
    row = EmailAddress.objects.create(
        user=user, address=address, language=get_base_language(), time_zone=time_zone
    )
    enqueue_message(CONFIRMATION_CHANNEL_NAME, row.uid.hex, "confirmation", {}, campaign_pk=None)


def delete_address(user: User) -> None:
    EmailAddress.objects.filter(user=user).delete()
