"""Reads a DiscordChatExporter JSON log as a stream, and splits it into sessions."""

import codecs
import json
from collections.abc import Iterator
from datetime import timedelta
from types import SimpleNamespace
from typing import IO, Any

import ijson
import pydantic
from django.utils.translation import gettext as _

from campaigns.worker_pool import limit_memory
from exports.importing.readers.discord_messages import Message, build_post
from exports.importing.values import PastSession, Post, UnreadableFileError

MAX_MESSAGE_COUNT = 100_000
SESSION_GAP = timedelta(hours=6)
# Fewer posts than this are talk between sessions. They join the previous session, unless
# `MAX_MERGED_GAP` separates them from it, as in a game played by post.
MIN_SESSION_POST_COUNT = 5
MAX_MERGED_GAP = timedelta(days=3)


def read_discord_log(file: IO[bytes]) -> tuple[PastSession, ...]:
    """Return the sessions of the seekable `file`, oldest first, or raise `UnreadableFileError`."""
    try:
        with limit_memory():
            channel_name = next(_iterate_values(file, "channel.name"), None)
            if not isinstance(channel_name, str):
                raise UnreadableFileError(_("This is not a JSON log from DiscordChatExporter."))
            posts_by_key = {post.key: post for post in _iterate_posts(file)}
    except ijson.JSONError, UnicodeError:
        raise UnreadableFileError(_("This file is cut off, or is not JSON in UTF-8.")) from None
    except MemoryError:
        raise _build_size_error() from None
    if not posts_by_key:
        raise UnreadableFileError(_("This Discord log has no messages."))
    # The exporter can also write the newest message first.
    posts = sorted(posts_by_key.values(), key=lambda post: post.created_at)
    return tuple(
        PastSession(f"{channel_name}, {session[0].created_at:%Y-%m-%d}", tuple(session))
        for session in _merge_short_runs(_split_at_gaps(posts))
    )


def _iterate_values(file: IO[bytes], prefix: str) -> Iterator[Any]:
    file.seek(0)
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    recoder = codecs.EncodedFile(file, "utf-8", encoding)
    # ijson prefers `readinto`, which the recoder delegates to `file` without recoding.
    yield from ijson.items(SimpleNamespace(read=recoder.read), prefix)


def _iterate_posts(file: IO[bytes]) -> Iterator[Post]:
    for message_number, fields in enumerate(_iterate_values(file, "messages.item"), start=1):
        if message_number > MAX_MESSAGE_COUNT:
            raise _build_size_error()
        try:
            message = Message.model_validate(fields)
        except pydantic.ValidationError as error:
            field_path = ".".join(map(str, error.errors()[0]["loc"]))
            reason = _("Message %(number)d of this Discord log has no valid “%(field)s”.")
            params = {"number": message_number, "field": field_path or "id"}
            raise UnreadableFileError(reason % params) from None
        if post := build_post(message):
            yield post


def _build_size_error() -> UnreadableFileError:
    reason = _("A Discord log may hold %d messages. Export it in several parts.")
    return UnreadableFileError(reason % MAX_MESSAGE_COUNT)


def _split_at_gaps(posts: list[Post]) -> list[list[Post]]:
    runs: list[list[Post]] = []
    for post in posts:
        if not runs or post.created_at - runs[-1][-1].created_at >= SESSION_GAP:
            runs.append([])
        runs[-1].append(post)
    return runs


def _merge_short_runs(runs: list[list[Post]]) -> list[list[Post]]:
    sessions = runs[:1]
    for run in runs[1:]:
        gap = run[0].created_at - sessions[-1][-1].created_at
        if len(run) < MIN_SESSION_POST_COUNT and gap < MAX_MERGED_GAP:
            sessions[-1] += run
        else:
            sessions.append(run)
    return sessions
