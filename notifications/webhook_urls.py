"""Validates webhook URLs with httpx, so that validation and delivery parse them identically."""

import re

import httpx
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

DISCORD_ORIGINS = {
    f"https://{subdomain}{domain}"
    for subdomain in ("", "ptb.", "canary.")
    for domain in ("discord.com", "discordapp.com")
}

_WEBHOOK_PATH_PATTERN = re.compile(r"/api(?:/v\d+)?/webhooks/(\d+/[\w-]+)/?", re.ASCII)
# A thread's id, or the link to the thread or to one of its messages.
_THREAD_PATTERN = re.compile(
    r"(?:https://[\w.]+/channels/\d+/(?:\d+/threads/)?)?(\d{1,20})(?:/\d+)?/?", re.ASCII
)


def validate_webhook_url(raw_url: str) -> str:
    """Return the normalized form of `raw_url`, or raise `ValidationError` if it is not allowed."""
    url = _parse_url(raw_url.strip("<>"))
    origin = f"{url.scheme}://{url.netloc.decode()}"
    thread = url.params.get("thread_id")
    if origin in DISCORD_ORIGINS:
        url = _normalize_discord_url(url)
    elif origin not in settings.WEBHOOK_ORIGINS:
        raise ValidationError(
            _("This site posts only to addresses that start with https://discord.com/.")
        )
    return add_thread_id(str(url), parse_thread_id(thread)) if thread else str(url)


def parse_thread_id(text: str) -> str:
    """Return the thread id in `text`, or raise `ValidationError`."""
    if not (match := _THREAD_PATTERN.fullmatch(text.strip("<> "))):
        raise ValidationError(_("That is not a thread’s link or id. In Discord, use “Copy Link”."))
    return match[1]


def add_thread_id(url: str, thread_id: str) -> str:
    return str(httpx.URL(url).copy_set_param("thread_id", thread_id))


def get_thread_id(url: str) -> str:
    return str(httpx.URL(url).params.get("thread_id", ""))


def mask_webhook_url(raw_url: str) -> str:
    """Return the host and the end of the path: enough to identify `raw_url`, but not to use it."""
    url = httpx.URL(raw_url)
    return f"{url.host}/…{url.path[-4:] if len(url.path) > 32 else ''}"


def _parse_url(raw_url: str) -> httpx.URL:
    try:
        return httpx.URL(raw_url)
    except httpx.InvalidURL, UnicodeError:
        raise ValidationError(_("That is not a web address.")) from None


def _normalize_discord_url(url: httpx.URL) -> httpx.URL:
    if not (path_match := _WEBHOOK_PATH_PATTERN.fullmatch(url.path)):
        raise ValidationError(
            _("That is not a webhook's address. In Discord, use “Copy Webhook URL”.")
        )
    # Without an explicit version, Discord uses an old API that gives retry delays in milliseconds.
    return httpx.URL(f"https://discord.com/api/v10/webhooks/{path_match[1]}")
