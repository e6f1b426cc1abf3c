"""Formats outbox messages as Discord Markdown."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from notifications.schedule.descriptions import SESSION_DATE_FORMATS
from resolution.choices import ResultForm
from rulesets.presentation.outcomes import get_outcome_name
from rulesets.presentation.roll_descriptions import describe_answer, describe_embodied_bets

# In UTF-16 code units.
MAX_CONTENT_LENGTH = 2000
# A message quotes up to four texts, which escaping can double.
MAX_QUOTE_LENGTH = 190

# A period can end a list marker ("1. Flee") or be part of an invitation ("discord.gg/x").
_MARKUP_PATTERN = re.compile(r"[\\*_~`|<>\[\]#@:/-]|(?<=\d)\.|\.(?=\w)")

Params = Mapping[str, Any]


def format_discord_message(kind: str, params: Params, campaign_uid: str, campaign_name: str) -> str:
    url = settings.PUBLIC_URL + params.get("path", reverse("table", args=[campaign_uid]))
    body = _FORMATTERS_BY_KIND[kind](params)
    return f"**{escape_user_text(campaign_name)}** · {body}\n<{url}>"


def prepend_pings(content: str, user_ids: Sequence[str]) -> tuple[str, list[str]]:
    """Return `content` with as many of `user_ids` mentioned as fit, and those ids."""
    pinged_ids: list[str] = []
    free_length = MAX_CONTENT_LENGTH - len(content.encode("utf-16-le")) // 2
    mentions = ""
    for user_id in user_ids:
        mention = f"<@{user_id}> "
        if len(mentions + mention) <= free_length:
            mentions += mention
            pinged_ids.append(user_id)
    return mentions + content, pinged_ids


def escape_user_text(text: str) -> str:
    """Collapse `text` to one line, truncate it, and escape markup, links and mentions."""
    line = " ".join(text.split())
    if len(line) > MAX_QUOTE_LENGTH:
        line = line[: MAX_QUOTE_LENGTH - 1] + "…"
    return _MARKUP_PATTERN.sub(r"\\\g<0>", line)


def _format_greeting(params: Params) -> str:
    return _("This channel now gets the campaign's news.")


def _format_scene_opened(params: Params) -> str:
    return _("A scene opens: **%(title)s**") % {"title": escape_user_text(params["title"])}


def _format_roll_decided(params: Params) -> str:
    outcomes = [escape_user_text(outcome) for outcome in params["outcomes"]]
    bonus = describe_embodied_bets(params.get("embodied", ()), outcomes)
    sentences = _format_verdict(params), bonus
    return _prepend_focus(params, " ".join(filter(None, sentences)))


def _format_verdict(params: Params) -> str:
    winner, totals = params["winner"], params["totals"]
    if params.get("standalone"):
        return describe_answer(max(totals))
    if winner is None:
        tie_text = _("A tie, %(left)d to %(right)d.") % {"left": totals[0], "right": totals[1]}
        return _("The GM rules a Status quo.") if params.get("stated") else tie_text
    if params.get("stated") and params["dominated"]:
        verdict_format = _("The GM rules that **%(outcome)s** dominates.")
    elif params.get("stated"):
        verdict_format = _("The GM rules for **%(outcome)s**.")
    elif params["dominated"]:
        verdict_format = _("**%(outcome)s** dominates, %(won)d to %(lost)d.")
    else:
        verdict_format = _("**%(outcome)s** wins, %(won)d to %(lost)d.")
    placeholders = {
        "outcome": _format_outcome(params, winner),
        "won": totals[winner],
        "lost": totals[1 - winner],
    }
    return verdict_format % placeholders


def _format_roll_voided(params: Params) -> str:
    return _("The GM voids the roll.")


def _format_roll_corrected(params: Params) -> str:
    return _("The GM corrects mistyped dice.")


def _format_resolution_settled(params: Params) -> str:
    if "successes" in params:
        return _prepend_focus(params, f"{_('Settled.')} {describe_answer(params['successes'])}")
    outcome_lines = (
        f"{_format_outcome(params, side)} — **{ResultForm(form).label}**"
        for side, form in enumerate(params["forms"])
    )
    return _prepend_focus(params, "\n".join([_("Settled."), *outcome_lines]))


def _format_outcome(params: Params, side: int) -> str:
    return get_outcome_name(escape_user_text(params["outcomes"][side]), side)


def _format_pending_actions(params: Params) -> str:
    names = escape_user_text(", ".join(params["names"]))
    return _prepend_focus(params, _("Waiting on %(names)s.") % {"names": names})


def _format_mention(params: Params) -> str:
    return _("%(name)s mentions you") % {"name": escape_user_text(params["name"])}


def _format_reply(params: Params) -> str:
    return _("%(name)s replies to you") % {"name": escape_user_text(params["name"])}


def _format_pause(params: Params) -> str:
    return _("Someone has paused the table.")


def _format_session_started(params: Params) -> str:
    return _("Session %(number)s begins") % {"number": params["number"]}


def _format_session_date(kind: str, params: Params) -> str:
    # Discord shows this markup in each reader's time zone.
    return str(SESSION_DATE_FORMATS[kind]) % {"date": f"<t:{params['starts_at']}:F>"}


def _prepend_focus(params: Params, body: str) -> str:
    return f"*{escape_user_text(params['focus'])}*\n{body}" if params["focus"] else body


_FORMATTERS_BY_KIND: dict[str, Callable[[Params], str]] = {
    "hello": _format_greeting,
    "scene.opened": _format_scene_opened,
    "roll.decided": _format_roll_decided,
    "roll.corrected": _format_roll_corrected,
    "roll.voided": _format_roll_voided,
    "resolution.settled": _format_resolution_settled,
    "waiting": _format_pending_actions,
    "nudge": _format_pending_actions,
    "mention": _format_mention,
    "reply": _format_reply,
    "pause": _format_pause,
    "session.started": _format_session_started,
    **{kind: partial(_format_session_date, kind) for kind in SESSION_DATE_FORMATS},
}
