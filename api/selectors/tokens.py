"""Tokens, for authentication and for the account page."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from accounts.links import hash_token
from accounts.models import User
from api.models import ApiToken
from campaigns.query_cache import ValuesQuerySet, select_first_row

_COLUMNS = (
    *("pk", "uid", "name", "is_read_only", "last_used_at", "seat__uid"),
    *("seat__campaign__uid", "seat__campaign__name", "seat__campaign__revision"),
)


@dataclass(frozen=True)
class TokenData:
    pk: int
    uid: str
    name: str
    is_read_only: bool
    last_used_at: datetime | None
    seat_uid: str
    campaign_uid: str
    campaign_name: str
    campaign_revision: int


def find_token(secret: str) -> TokenData | None:
    row = select_first_row(_query_by_digest, hash_token(secret))
    return TokenData(*row) if row else None


def list_user_tokens(user: User) -> list[TokenData]:
    rows = query_user_tokens(user).order_by("pk").values_list(*_COLUMNS)
    return [TokenData(*row) for row in rows]


def query_user_tokens(user: User) -> QuerySet[ApiToken]:
    """Return every token that acts as a seat of `user`, whoever created it."""
    return _query_valid_tokens().filter(seat__holders=user)


def _query_by_digest(digest: str) -> ValuesQuerySet:
    return _query_valid_tokens().filter(digest=digest).values_list(*_COLUMNS)


def _query_valid_tokens() -> QuerySet[ApiToken]:
    return ApiToken.objects.filter(seat__removed_at=None, seat__campaign__deleted_at=None)
