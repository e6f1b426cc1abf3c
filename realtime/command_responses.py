"""Builds the response to a command, in the same format for WebSocket and POST."""

import logging
import re
from typing import Any

from django.db import DatabaseError
from django.http import QueryDict
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from campaigns.commands import CommandRejectedError, CommandResult, execute_command
from realtime.rendering import render_component

logger = logging.getLogger(__name__)

_COMMAND_ID_PATTERN = re.compile(r"[0-9a-z]{16,40}")


def handle_command(
    campaign_uid: str,
    seat_uid: str,
    name: str,
    command_id: str,
    fields: QueryDict,
    *,
    files: Any = None,
    impersonator_seat_uid: str = "",
) -> dict[str, Any]:
    try:
        if not _COMMAND_ID_PATTERN.fullmatch(command_id):
            raise CommandRejectedError(_("This page is out of date. Reload it and try again."))
        if impersonator_seat_uid:
            raise CommandRejectedError(
                _("You are only looking. Go back to your own view to do that.")
            )
        result = execute_command(
            campaign_uid, seat_uid, name, fields, files=files, command_id=command_id
        )
        response = _serialize_result(result, campaign_uid)
    except CommandRejectedError as error:
        response = _serialize_rejection(error, campaign_uid)
    except DatabaseError as database_error:
        # The commit may or may not have succeeded. `command_id` makes a retry idempotent.
        logger.error(
            "Command %s failed with a database error: %s", name, type(database_error).__name__
        )
        response = {"retry": _("The site cannot save just now. Trying again…")}
    except Exception:
        logger.exception("Command %s failed", name)
        response = {"refused": _("Something went wrong on the server, and nothing was changed.")}
    return {"id": command_id, **{key: value for key, value in response.items() if value}}


def _serialize_result(result: CommandResult, campaign_uid: str) -> dict[str, Any]:
    return {
        "uid": result.uid,
        "go": result.redirect_url,
        "view": dict(result.page_params),
        "dialog": result.dialog and render_component(result.dialog, campaign_uid),
        "bases": dict(result.bases),
        "notice": result.notice,
        "undo": result.undo and [result.undo[0], urlencode(result.undo[1], doseq=True)],
    }


def _serialize_rejection(error: CommandRejectedError, campaign_uid: str) -> dict[str, Any]:
    return {
        "refused": error.message,
        "field": error.field,
        "dialog": error.dialog and render_component(error.dialog, campaign_uid),
    }
