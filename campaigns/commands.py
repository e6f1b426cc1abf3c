"""The command dispatcher, shared by WebSocket and POST: command name → form → action."""

import hashlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from django import forms
from django.db import IntegrityError
from django.http import Http404
from django.utils.translation import gettext as _

from accounts import rate_limits
from campaigns.access import ViewContext
from campaigns.choices import Role
from campaigns.components.base import Component
from campaigns.form_validation import ValidatedForm, validate_form
from campaigns.merging.fields import encode_base
from campaigns.models import Event
from campaigns.registry import Registry
from campaigns.selectors import get_campaign
from campaigns.text_jobs import retry_while_pending
from campaigns.transactions import lock_campaign
from campaigns.worker_pool import WorkerPoolError

GM = (Role.GM,)
# Every role that plays, the GM included.
PLAYERS = (Role.GM, Role.PLAYER)
ANY_SEAT = (Role.GM, Role.PLAYER, Role.SPECTATOR)


class CommandRejectedError(Exception):
    """A command was rejected and wrote nothing. `message` is shown beside the form."""

    def __init__(
        self, message: str, *, field: str = "", dialog: Component | None = None, confirmed: str = ""
    ) -> None:
        super().__init__(message)
        self.message = message
        self.field = field
        self.dialog = dialog
        # The value of the field `confirmed` with which `dialog` sends the command again.
        self.confirmed = confirmed


class InvalidFormError(CommandRejectedError):
    """The command's form did not validate."""


class RoleDeniedError(CommandRejectedError):
    """The seat's role may not run the command."""


class SubjectNotFoundError(CommandRejectedError):
    """The command names an object that does not exist, or that the seat cannot view."""


class RateLimitedError(CommandRejectedError):
    def __init__(self, limit_name: str, key: str) -> None:
        super().__init__(rate_limits.get_rate_limit_message())
        self.limit_name = limit_name
        self.key = key


@dataclass(frozen=True)
class CommandResult:
    """Data returned only to the command's author. State changes arrive as live updates."""

    uid: str = ""  # uid of the created object
    redirect_url: str = ""  # URL that the browser opens
    page_params: Mapping[str, str] = field(default_factory=dict)  # new page parameters
    dialog: Component | None = None
    notice: str = ""
    undo: tuple[str, Mapping[str, Any]] | None = None  # command name and fields of the Undo button
    bases: Mapping[str, str] = field(default_factory=dict)  # for the next save from the same form


@dataclass(frozen=True)
class Command:
    form: type[forms.Form]
    action: Callable[..., CommandResult | None]
    by: Collection[str]
    rate: str
    when_read_only: bool


COMMANDS = Registry[str, Command]("Command")


def register_command[Action: Callable[..., CommandResult | None]](
    name: str,
    form: type[forms.Form] = forms.Form,
    *,
    by: Collection[str],
    rate: str = "command",
    when_read_only: bool = False,
) -> Callable[[Action], Action]:
    """Register `action(context, **cleaned_data)` as the command `name`, for the roles in `by`."""

    def register_action(action: Action) -> Action:
        COMMANDS.add_entry(name, Command(form, action, by, rate, when_read_only))
        return action

    return register_action


def compute_version_token(*values: object) -> str:
    """Hash the `values` that an author saw, so that a command from a stale page can be rejected."""
    return hashlib.blake2s(repr(values).encode(), digest_size=6).hexdigest()


def enforce_seat_rate_limit(limit_name: str, campaign_uid: str, seat_uid: str) -> None:
    key = f"{campaign_uid}:{seat_uid}"
    if rate_limits.hit_rate_limit(limit_name, key):
        raise RateLimitedError(limit_name, key)


def execute_command(
    campaign_uid: str,
    seat_uid: str,
    name: str,
    data: Mapping[str, Any],
    *,
    files: Any = None,
    command_id: str | None = None,
    store_result: Callable[[CommandResult], None] | None = None,
) -> CommandResult:
    """`store_result` is called inside the transaction, so it commits with the command."""
    try:
        return _execute_in_transaction(
            campaign_uid, seat_uid, name, data, files, command_id, store_result
        )
    except CommandRejectedError, IntegrityError:
        # A retry violates the unique `command_id`, or is rejected because it was already applied.
        campaign_events = Event.objects.filter(campaign__uid=campaign_uid)
        if command_id and campaign_events.filter(command=command_id).exists():
            return CommandResult()
        raise


def _execute_in_transaction(
    campaign_uid: str,
    seat_uid: str,
    name: str,
    data: Mapping[str, Any],
    files: Any,
    command_id: str | None,
    store_result: Callable[[CommandResult], None] | None,
) -> CommandResult:
    if name not in COMMANDS:
        raise CommandRejectedError(_("This page is out of date. Reload it and try again."))
    command = COMMANDS[name]
    enforce_seat_rate_limit("upload" if files else command.rate, campaign_uid, seat_uid)
    # Validate before taking the lock, because cleaning an image is slow.
    form = validate_form(command.form, data, files)

    def run_transaction() -> CommandResult:
        with lock_campaign(campaign_uid, seat_uid, command_id) as context:
            authorize_seat(context, command.by, when_read_only=command.when_read_only)
            result = command.action(context, **_require_cleaned_data(form)) or CommandResult()
            if not context.events:
                context.create_receipt(name)
            if store_result:
                store_result(result)
        return result

    try:
        result = retry_while_pending(run_transaction)
    except Http404:
        raise SubjectNotFoundError(_("That is no longer there.")) from None
    except WorkerPoolError as error:
        raise CommandRejectedError(error.get_user_message()) from error
    bases = _encode_submitted_bases(form)
    return replace(result, bases=bases) if bases else result


def _encode_submitted_bases(form: ValidatedForm) -> dict[str, str]:
    """Return a base for each submitted value of an `EditForm`, since its form still shows them."""
    values = form.cleaned_data
    names = values["edit"].bases if "edit" in values else ()
    submitted_names = [name for name in names if name in values and name in form.fields]
    return {name: encode_base(**{name: values[name]}) for name in submitted_names}


def authorize_seat(
    context: ViewContext, roles: Collection[str], *, when_read_only: bool = False
) -> None:
    if context.viewer.role not in roles:
        is_gm_only = Role.PLAYER not in roles
        raise RoleDeniedError(
            _("Only the GM can do that.") if is_gm_only else _("Spectators only watch.")
        )
    if get_campaign(context.snapshot).read_only and not when_read_only:
        raise CommandRejectedError(_("This campaign is finished, and read-only."))


def _require_cleaned_data(form: ValidatedForm) -> dict[str, Any]:
    if form.error_message:
        raise InvalidFormError(form.error_message, field=form.error_field)
    return form.cleaned_data
