"""Base model for sign-in and seat links: random tokens, stored hashed, with an expiry."""

import hashlib
import secrets
from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone


def hash_token(token: str) -> str:
    # A token has 192 random bits, so a fast unsalted hash is sufficient.
    return hashlib.sha256(token.encode()).hexdigest()


def build_public_url(url_name: str, *arguments: object) -> str:
    """Return an absolute URL based on `settings.PUBLIC_URL`, not on the request's host."""
    return f"{settings.PUBLIC_URL}{reverse(url_name, args=arguments)}"


class TokenLink(models.Model):
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    class Meta:
        abstract = True

    @classmethod
    def create_with_token(cls, lifetime: timedelta, **fields: object) -> tuple[Self, str]:
        """Create a link and return it with its token. Only the token's hash is stored."""
        token = secrets.token_urlsafe(24)
        link = cls(digest=hash_token(token), expires_at=timezone.now() + lifetime, **fields)
        link.save()
        return link, token

    @classmethod
    def query_unexpired(cls) -> models.QuerySet[Self]:
        return cls._default_manager.filter(expires_at__gt=timezone.now())

    @classmethod
    def find_unexpired(cls, token: str) -> Self | None:
        return cls.query_unexpired().filter(digest=hash_token(token)).first()

    @classmethod
    def find_by_token(cls, token: str) -> Self | None:
        """Return the link even if it has expired, so that existing members can be redirected."""
        return cls._default_manager.filter(digest=hash_token(token)).first()

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()

    def mark_used(self) -> bool:
        """Expire the link. Of several concurrent callers, exactly one gets True."""
        return bool(self.query_unexpired().filter(pk=self.pk).update(expires_at=timezone.now()))
