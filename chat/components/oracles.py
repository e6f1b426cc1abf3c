"""The result of dice, a random table or the oracle: in the story, and in a dialog."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.log import LogEntry
from campaigns.event_types import EVENT_TYPES, EventPayload
from campaigns.selectors import get_campaign


@dataclass(frozen=True)
class OracleEntry(LogEntry):
    template = "chat/oracles.html#entry"
    can_keep: bool = field(kw_only=True)


@dataclass(frozen=True)
class ResultDialog(Component):
    template = "chat/oracles.html#dialog"
    uid: str
    event_template: str
    params: Mapping[str, Any] = field(hash=False)
    can_keep: bool
    # The fields that repeat the roll.
    text: str
    secret: bool


def build_oracle_entry(context: ViewContext, entry: LogEntry) -> OracleEntry:
    return OracleEntry(**vars(entry), can_keep=_can_keep_result(context, entry.params))


def build_result_dialog(
    context: ViewContext, entry_uid: str, payload: EventPayload, text: str, secret: bool
) -> ResultDialog:
    return ResultDialog(
        "roll-result",
        uid=entry_uid,
        event_template=EVENT_TYPES[payload.kind].template,
        params=payload.params,
        can_keep=_can_keep_result(context, payload.params),
        text=text,
        secret=secret,
    )


def _can_keep_result(context: ViewContext, params: Mapping[str, Any]) -> bool:
    """Dice notation, or an answer without its question, states no fact."""
    is_writable = not get_campaign(context.snapshot).read_only
    return (
        bool(params.get("result") or params.get("question"))
        and context.viewer.is_gm
        and is_writable
    )
