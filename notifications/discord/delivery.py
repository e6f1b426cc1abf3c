"""Sends one message to a webhook and classifies the response."""

from contextlib import suppress
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import Any

import httpx
from django.conf import settings
from django.core.exceptions import ValidationError

from notifications.choices import PERMANENT_PROBLEMS, DeliveryProblem
from notifications.outbox.channels import UNREACHABLE, DeliveryResult
from notifications.outbox.http import parse_delay_seconds, parse_retry_after, post_request
from notifications.webhook_urls import parse_thread_id, validate_webhook_url

# A longer delay after a 429 is a ban, not a webhook's ordinary rate limit.
MAX_ORDINARY_DELAY_SECONDS = 120
MAX_THREAD_NAME_LENGTH = 100
SUPPRESS_EMBEDS = 1 << 2

# Discord's JSON error codes.
FORUM_REQUIRES_THREAD = 220001
PROBLEMS_BY_ERROR_CODE = {
    10003: DeliveryProblem.NO_THREAD,
    40067: DeliveryProblem.TAG_NEEDED,
    40333: DeliveryProblem.BLOCKED,
    160005: DeliveryProblem.LOCKED,
}


@dataclass(frozen=True)
class DiscordPayload:
    url: str
    content: str
    # Discord pings these users and nobody else, whatever `content` mentions.
    user_ids: list[str]
    # The title of the post to create, if the webhook belongs to a forum channel.
    thread_name: str


@dataclass(frozen=True)
class DiscordResult(DeliveryResult):
    error_code: int = 0
    # The id of the forum post that the message created.
    thread_id: str = ""


def deliver_message(payload: DiscordPayload) -> DeliveryResult:
    try:
        # Validate again, because the operator may have removed the origin from `WEBHOOK_ORIGINS`.
        payload = replace(payload, url=validate_webhook_url(payload.url))
        result = _classify_response(_post_message(payload))
        return _create_forum_post(payload) if result.error_code == FORUM_REQUIRES_THREAD else result
    except ValidationError:
        return DeliveryResult(DeliveryProblem.GONE, is_gone=True)
    except httpx.HTTPError:
        return UNREACHABLE


def _create_forum_post(payload: DiscordPayload) -> DiscordResult:
    response = _post_message(payload, thread_name=payload.thread_name[:MAX_THREAD_NAME_LENGTH])
    result = _classify_response(response)
    # A message's `channel_id` is the id of its thread.
    if thread_id := _parse_body(response).get("channel_id"):
        return replace(result, thread_id=parse_thread_id(str(thread_id)))
    return result


def _post_message(payload: DiscordPayload, **extra_fields: str) -> httpx.Response:
    return post_request(
        # Without `wait=true`, Discord reports no error when it fails to save a message.
        httpx.URL(payload.url).copy_set_param("wait", "true"),
        json={
            "content": payload.content,
            "allowed_mentions": {"parse": [], "users": payload.user_ids},
            "flags": SUPPRESS_EMBEDS,
            **extra_fields,
        },
        headers={"User-Agent": f"DiscordBot ({settings.PUBLIC_URL}, 1)"},
    )


def _classify_response(response: httpx.Response) -> DiscordResult:
    delay_seconds = _get_required_delay(response)
    if response.is_success:
        return DiscordResult(delay_seconds=delay_seconds)
    is_rate_limited = response.status_code == HTTPStatus.TOO_MANY_REQUESTS
    if is_rate_limited and 0 < delay_seconds <= MAX_ORDINARY_DELAY_SECONDS:
        return DiscordResult(should_retry=True, delay_seconds=delay_seconds)
    code = _parse_body(response).get("code")
    error_code = code if isinstance(code, int) and 0 < code < 2**31 else 0
    problem = _identify_problem(response, error_code)
    return DiscordResult(
        problem,
        should_retry=problem in (DeliveryProblem.BLOCKED, DeliveryProblem.UNREACHABLE),
        is_gone=problem in PERMANENT_PROBLEMS,
        delay_seconds=delay_seconds,
        error_code=error_code,
    )


def _identify_problem(response: httpx.Response, error_code: int) -> DeliveryProblem:
    status = response.status_code
    if error_code in PROBLEMS_BY_ERROR_CODE:
        return PROBLEMS_BY_ERROR_CODE[error_code]
    # A 403 without an error code comes from Cloudflare or a proxy, not from Discord's API.
    is_from_proxy = status == HTTPStatus.FORBIDDEN and not error_code
    if is_from_proxy or status == HTTPStatus.TOO_MANY_REQUESTS:
        return DeliveryProblem.BLOCKED
    if response.is_server_error or status == HTTPStatus.REQUEST_TIMEOUT:
        return DeliveryProblem.UNREACHABLE
    # Discord restricts clients that keep calling a deleted webhook.
    if response.is_redirect or status in (401, 404, 410):
        return DeliveryProblem.GONE
    return DeliveryProblem.REFUSED


def _get_required_delay(response: httpx.Response) -> float:
    delays = [parse_retry_after(response), _parse_body(response).get("retry_after")]
    if response.headers.get("X-RateLimit-Remaining") == "0":
        delays.append(response.headers.get("X-RateLimit-Reset-After"))
    return max(map(parse_delay_seconds, delays))


def _parse_body(response: httpx.Response) -> dict[str, Any]:
    """Return an empty dict for a body that is not a JSON object, such as Cloudflare's HTML."""
    with suppress(ValueError):
        if isinstance(body := response.json(), dict):
            return body
    return {}
