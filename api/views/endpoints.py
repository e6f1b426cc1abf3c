"""The JSON endpoints. Their docstrings are the descriptions in openapi.json."""

from typing import Any

from django.http import HttpRequest, StreamingHttpResponse
from ninja import HeaderEx, NinjaAPI, P, Query, QueryEx, Router
from ninja.operation import Operation
from ninja.renderers import JSONRenderer
from pydantic_core import to_json

from api import error_handlers
from api.authentication import ApiRequest, BearerToken, read_as_seat, require_campaign_token
from api.commands.execution import CommandResponse, run_token_command
from api.paths import EVENT_STREAM_PATH
from api.selectors import characters, log, pages, resolutions, scenes
from api.selectors.campaign import Campaign, read_campaign
from api.selectors.pagination import ListParams
from api.selectors.resources import Listing
from api.selectors.search import SearchHit, SearchParams, list_search_hits
from api.streaming import open_event_stream
from campaigns.commands import enforce_seat_rate_limit
from resolution.choices import ResolutionState, SceneState

CAMPAIGN_PATH = "/campaigns/{slug:campaign}"
MAX_IDEMPOTENCY_KEY_LENGTH = 255


class ResourceRenderer(JSONRenderer):
    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        """Encode as the event stream does: Django's encoder truncates times to milliseconds."""
        return to_json(data)


class RegardApi(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_operation_url_name(self, operation: Operation, router: Router) -> str:
        return f"api_{operation.view_func.__name__}"


api = RegardApi(
    title="Regard", version="1", auth=BearerToken(), openapi_url=None, renderer=ResourceRenderer()
)
for _exception_type in error_handlers.HANDLED_EXCEPTION_TYPES:
    api.add_exception_handler(_exception_type, error_handlers.handle_exception)


@api.get(CAMPAIGN_PATH + "/", response=Campaign)
def get_campaign(request: ApiRequest, campaign: str) -> Campaign:
    """The campaign, its seats, running session, world truths, Prisms and random tables."""
    return read_as_seat(require_campaign_token(request, campaign), read_campaign)


@api.get(CAMPAIGN_PATH + "/characters", response=Listing[characters.Character])
def list_characters(
    request: ApiRequest, campaign: str, params: Query[ListParams]
) -> Listing[characters.Character]:
    """The characters that the seat can view."""
    token = require_campaign_token(request, campaign)
    return read_as_seat(token, characters.list_characters, params)


@api.get(CAMPAIGN_PATH + "/characters/{slug:character}", response=characters.CharacterDetail)
def get_character(request: ApiRequest, campaign: str, character: str) -> characters.CharacterDetail:
    """A character, with the parts of its sheet that the seat can read."""
    token = require_campaign_token(request, campaign)
    return read_as_seat(token, characters.read_character, character)


@api.get(CAMPAIGN_PATH + "/scenes", response=Listing[scenes.Scene])
def list_scenes(
    request: ApiRequest, campaign: str, params: Query[ListParams], state: SceneState | None = None
) -> Listing[scenes.Scene]:
    """The scenes that the seat can view."""
    token = require_campaign_token(request, campaign)
    return read_as_seat(token, scenes.list_scenes, params, state)


@api.get(CAMPAIGN_PATH + "/scenes/{slug:scene}", response=scenes.SceneDetail)
def get_scene(request: ApiRequest, campaign: str, scene: str) -> scenes.SceneDetail:
    """A scene, with its truths, cast and handouts."""
    return read_as_seat(require_campaign_token(request, campaign), scenes.read_scene, scene)


@api.get(CAMPAIGN_PATH + "/resolutions", response=Listing[resolutions.Resolution])
def list_resolutions(
    request: ApiRequest,
    campaign: str,
    params: Query[ListParams],
    state: ResolutionState | None = None,
) -> Listing[resolutions.Resolution]:
    """The resolutions that the seat can view."""
    token = require_campaign_token(request, campaign)
    return read_as_seat(token, resolutions.list_resolutions, params, state)


@api.get(CAMPAIGN_PATH + "/resolutions/{slug:resolution}", response=resolutions.ResolutionDetail)
def get_resolution(
    request: ApiRequest, campaign: str, resolution: str
) -> resolutions.ResolutionDetail:
    """A resolution, with its Bets, its revealed dice, its verdict and its consequences."""
    token = require_campaign_token(request, campaign)
    return read_as_seat(token, resolutions.read_resolution, resolution)


@api.get(CAMPAIGN_PATH + "/events", response=Listing[log.Event])
def list_events(
    request: ApiRequest, campaign: str, params: Query[ListParams]
) -> Listing[log.Event]:
    """The log: posts and game events, in one order."""
    return read_as_seat(require_campaign_token(request, campaign), log.list_events, params)


@api.get(CAMPAIGN_PATH + EVENT_STREAM_PATH)
def stream_events(
    request: ApiRequest,
    campaign: str,
    cursor: QueryEx[str, P(description="The `cursor` of an event to start after.")] = "",
    last_event_id: HeaderEx[str, P(alias="Last-Event-ID", description="Overrides `cursor`.")] = "",
) -> StreamingHttpResponse:
    """New events, as Server-Sent Events. Each has an Event as its `data`."""
    require_campaign_token(request, campaign)
    return open_event_stream(request.auth, last_event_id or cursor)


@api.get(CAMPAIGN_PATH + "/pages", response=Listing[pages.Page])
def list_pages(
    request: ApiRequest, campaign: str, params: Query[ListParams]
) -> Listing[pages.Page]:
    """The journal pages that the seat can view."""
    return read_as_seat(require_campaign_token(request, campaign), pages.list_pages, params)


@api.get(CAMPAIGN_PATH + "/pages/{slug:page}", response=pages.PageDetail)
def get_page(request: ApiRequest, campaign: str, page: str) -> pages.PageDetail:
    """A journal page, with its text."""
    return read_as_seat(require_campaign_token(request, campaign), pages.read_page, page)


@api.get(CAMPAIGN_PATH + "/search", response=Listing[SearchHit])
def search_campaign(
    request: ApiRequest, campaign: str, params: Query[SearchParams]
) -> Listing[SearchHit]:
    """Full-text search. Hits are grouped by source, newest first."""
    token = require_campaign_token(request, campaign)
    enforce_seat_rate_limit("search", campaign, token.seat_uid)
    return read_as_seat(token, list_search_hits, params)


@api.post(CAMPAIGN_PATH + "/commands/{command}", response=CommandResponse)
def run_command(
    request: ApiRequest,
    campaign: str,
    command: str,
    idempotency_key: HeaderEx[
        str | None,
        P(
            alias="Idempotency-Key",
            min_length=1,
            max_length=MAX_IDEMPOTENCY_KEY_LENGTH,
            description="A retry with the same key changes nothing, and gets the same response.",
        ),
    ] = None,
) -> CommandResponse:
    token = require_campaign_token(request, campaign)
    return run_token_command(token, command, request.body, idempotency_key)
