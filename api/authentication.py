"""Turns a bearer token into the same `ViewContext` that a page of its seat gets."""

from collections.abc import Callable
from dataclasses import dataclass

from django.http import Http404, HttpRequest
from ninja.security import HttpBearer

from api.actions import record_token_use
from api.selectors.tokens import TokenData, find_token
from campaigns.access import build_view_context
from campaigns.cache import Snapshot, run_with_snapshot
from campaigns.commands import enforce_seat_rate_limit
from campaigns.language import use_campaign_language


@dataclass(frozen=True, repr=False)
class Credentials:
    secret: str
    token: TokenData


class ApiRequest(HttpRequest):
    """For annotations: django-ninja stores the result of `authenticate` in `auth`."""

    auth: Credentials


class BearerToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Credentials | None:
        token_data = find_token(token)
        if token_data is None:
            return None
        record_token_use(token_data)
        enforce_seat_rate_limit("api", token_data.campaign_uid, token_data.seat_uid)
        return Credentials(token, token_data)


def require_campaign_token(request: ApiRequest, campaign_uid: str) -> TokenData:
    if request.auth.token.campaign_uid != campaign_uid:
        raise Http404
    return request.auth.token


def read_as_seat[T](token: TokenData, selector: Callable[..., T], *args: object) -> T:
    """Return `selector(context, *args)` for the seat of `token`, at one revision."""

    def call_selector(snapshot: Snapshot) -> T:
        context = build_view_context(snapshot, token.seat_uid, {})
        with use_campaign_language(snapshot):
            return selector(context, *args)

    return run_with_snapshot(token.campaign_uid, call_selector)
