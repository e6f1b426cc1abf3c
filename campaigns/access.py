"""Authorization by lookup: an object that a seat cannot view raises `Http404`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils.cache import add_never_cache_headers
from django.utils.translation import get_language

from campaigns.cache import MAX_READ_ATTEMPTS, Snapshot, run_with_snapshot
from campaigns.choices import Role
from campaigns.language import use_campaign_language
from campaigns.models import CampaignScopedModel, Seat
from campaigns.query_cache import select_first_row
from campaigns.selectors import get_campaign, get_seats
from campaigns.visibility import Viewer
from campaigns.visibility.policy import build_row_filter

# A viewer, the page's parameters and the language.
type ContextKey = tuple[Viewer, frozenset[tuple[str, str]], str | None]


@dataclass
class ViewContext:
    """A campaign snapshot, its viewer and the parameters of the current page."""

    snapshot: Snapshot
    viewer: Viewer
    params: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def cache_key(self) -> ContextKey:
        """Contexts with equal keys produce equal components."""
        return self.viewer, frozenset(self.params.items()), get_language()

    def query_visible[R: CampaignScopedModel](self, model: type[R]) -> QuerySet[R]:
        """Return the rows whose label admits the viewer."""
        rows = model._default_manager.filter(campaign=self.snapshot.pk)
        return rows.filter(build_row_filter(self.viewer, model, snapshot=self.snapshot))

    def get_param(self, name: str) -> str:
        return self.params.get(name, "")


def build_context_from_key(snapshot: Snapshot, key: ContextKey) -> ViewContext:
    """For a cached loader. Only callers in the language of `key` reach it, so it may translate."""
    viewer, params, _language = key
    context = ViewContext(snapshot, viewer, dict(params))
    context.cache_key = key
    return context


def require_found[T](value: T | None) -> T:
    if value is None:
        raise Http404
    return value


def require_gm(context: ViewContext) -> None:
    if not context.viewer.is_gm:
        raise Http404


def require_seat_uid(user_id: int | None, campaign_uid: str) -> str:
    """Return the uid of the seat that `user_id` holds in the campaign, or raise `Http404`."""
    return require_found(select_first_row(_query_seat_uids, require_found(user_id), campaign_uid))


def _query_seat_uids(user_id: int, campaign_uid: str) -> QuerySet[Seat, str]:
    seats = Seat.objects.filter(campaign__uid=campaign_uid, removed_at=None, holders=user_id)
    return seats.order_by("pk").values_list("uid", flat=True)


def build_viewer(snapshot: Snapshot, seat_uid: str, impersonated_seat_uid: str = "") -> Viewer:
    if get_campaign(snapshot).deleted:
        raise Http404
    seats = get_seats(snapshot)
    own_seat = require_found(seats.get(seat_uid))
    if not impersonated_seat_uid or own_seat.role != Role.GM:
        return Viewer(own_seat.uid, own_seat.role)
    impersonated_seat = require_found(seats.get(impersonated_seat_uid))
    return Viewer(impersonated_seat.uid, impersonated_seat.role, impersonator_seat_uid=own_seat.uid)


def build_view_context(snapshot: Snapshot, seat_uid: str, params: Mapping[str, str]) -> ViewContext:
    # PostgreSQL rejects NUL in query parameters, and no uid or name contains one.
    if any("\0" in value for value in params.values()):
        raise Http404
    return ViewContext(snapshot, build_viewer(snapshot, seat_uid, params.get("as", "")), params)


def require_seat(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Decorate a view under `/c/<campaign>/` to receive a `ViewContext` instead of the uid."""

    @wraps(view)
    def wrapper(request: HttpRequest, campaign: str, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        seat_uid = require_seat_uid(request.user.pk, campaign)
        params = {**request.GET.dict(), **{name: str(value) for name, value in kwargs.items()}}

        def call_view(snapshot: Snapshot) -> HttpResponseBase:
            with use_campaign_language(snapshot):
                return view(request, build_view_context(snapshot, seat_uid, params), **kwargs)

        max_attempts = MAX_READ_ATTEMPTS if request.method == "GET" else 1
        response = run_with_snapshot(campaign, call_view, max_attempts)
        if "Cache-Control" not in response:
            add_never_cache_headers(response)
        return response

    return wrapper
