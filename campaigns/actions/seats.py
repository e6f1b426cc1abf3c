"""Commands that rename, remove and restore seats and change their roles."""

from django import forms
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from campaigns.access import require_found
from campaigns.actions.holders import remove_holders
from campaigns.cache import Snapshot
from campaigns.choices import Role
from campaigns.commands import ANY_SEAT, GM, CommandRejectedError, CommandResult, register_command
from campaigns.edits import Edit, EditForm
from campaigns.event_types import EventPayload
from campaigns.events import SEAT_LEFT, SEAT_REMOVED, SEAT_RENAMED, SEAT_RESTORED, SEAT_ROLE_CHANGED
from campaigns.fields import SingleLineField, UidField
from campaigns.loaders import query_account_gm_seats
from campaigns.models import Seat, SeatLink
from campaigns.selectors import SeatData, get_seats
from campaigns.transactions import CommandContext
from campaigns.visibility import TABLE

MAX_SEAT_COUNT = 100


class SeatForm(forms.Form):
    seat = UidField()


class SeatNameForm(forms.Form):
    name = SingleLineField(60, label=gettext_lazy("Name at the table"))


class RenameSeatForm(SeatForm, SeatNameForm, EditForm):
    pass


class SeatRoleForm(SeatForm):
    role = forms.ChoiceField(label=gettext_lazy("Role"), choices=Role.choices)


@register_command("seat.rename", RenameSeatForm, by=ANY_SEAT, when_read_only=True)
def rename_seat(context: CommandContext, seat: str, name: str, edit: Edit) -> None:
    target_seat = require_active_seat(context, seat)
    if seat != context.viewer.seat_uid and not context.viewer.is_gm:
        raise CommandRejectedError(_("Only the GM can rename someone else."))
    name = edit.merge_field("name", target_seat.name, name)
    if is_seat_name_taken(context.snapshot, name, excluded_seat_uid=seat):
        raise CommandRejectedError(_("Someone at this table already has that name."), field="name")
    if name != target_seat.name:
        context.update_row(Seat, seat, name=name)
        context.create_event(SEAT_RENAMED(was=target_seat.name, name=name), audience=TABLE)


@register_command("seat.set_role", SeatRoleForm, by=GM, when_read_only=True)
def set_seat_role(context: CommandContext, seat: str, role: str) -> None:
    target_seat = require_active_seat(context, seat)
    if role == target_seat.role:
        return
    prepare_gm_removal(context, target_seat)
    context.create_event(SEAT_ROLE_CHANGED(name=target_seat.name, role=role), audience=TABLE)
    context.update_row(Seat, seat, role=role, is_away=False)


@register_command("seat.pass_gm", SeatForm, by=GM, when_read_only=True)
def transfer_gm_role(context: CommandContext, seat: str) -> None:
    if seat == context.viewer.seat_uid:
        raise CommandRejectedError(_("You are the GM already."))
    set_seat_role(context, seat, Role.GM)
    set_seat_role(context, context.viewer.seat_uid, Role.PLAYER)


@register_command("seat.remove", SeatForm, by=GM, when_read_only=True)
def remove_seat(context: CommandContext, seat: str) -> CommandResult:
    if seat == context.viewer.seat_uid:
        return leave_campaign(context)
    target_seat = require_active_seat(context, seat)
    deactivate_seat(context, target_seat, SEAT_REMOVED(name=target_seat.name))
    notice = _("%(name)s no longer sits at this table.") % {"name": target_seat.name}
    return CommandResult(notice=notice, undo=("seat.restore", {"seat": seat}))


@register_command("seat.leave", by=ANY_SEAT, when_read_only=True)
def leave_campaign(context: CommandContext) -> CommandResult:
    own_seat = require_active_seat(context, context.viewer.seat_uid)
    deactivate_seat(context, own_seat, SEAT_LEFT(name=own_seat.name))
    return CommandResult(redirect_url=reverse("home"))


@register_command("seat.restore", SeatForm, by=GM, when_read_only=True)
def restore_seat(context: CommandContext, seat: str) -> None:
    former_seat = context.require_row(Seat, seat)
    if former_seat.removed_at:
        reactivate_seat(context, former_seat, former_seat.role)
        context.create_event(SEAT_RESTORED(name=former_seat.name), audience=TABLE)


def require_active_seat(context: CommandContext, seat_uid: str) -> SeatData:
    return require_found(get_seats(context.snapshot).get(seat_uid))


def has_account(seat_id: int) -> bool:
    return Seat.objects.filter(pk=seat_id, holders__is_guest=False).exists()


def list_seats_by_name(snapshot: Snapshot, name: str) -> list[SeatData]:
    seats = get_seats(snapshot).values()
    return [seat for seat in seats if seat.name.casefold() == name.casefold()]


def is_seat_name_taken(snapshot: Snapshot, name: str, excluded_seat_uid: str = "") -> bool:
    return any(seat.uid != excluded_seat_uid for seat in list_seats_by_name(snapshot, name))


def build_unique_seat_name(context: CommandContext, name: str) -> str:
    """Return `name`, with a numeric suffix if another seat has it, to prevent impersonation."""
    numbered_names = (f"{name[:54]} ({number})" for number in range(2, MAX_SEAT_COUNT + 2))
    return next(
        candidate
        for candidate in (name, *numbered_names)
        if not is_seat_name_taken(context.snapshot, candidate)
    )


def require_seat_capacity(context: CommandContext) -> None:
    if len(get_seats(context.snapshot)) >= MAX_SEAT_COUNT:
        raise CommandRejectedError(
            _("This table is full: it has %(count)d seats.") % {"count": MAX_SEAT_COUNT}
        )


def reactivate_seat(context: CommandContext, former_seat: Seat, role: str) -> None:
    require_seat_capacity(context)
    # A user holds at most one active seat per campaign.
    active_holder_ids = context.get_queryset(Seat).filter(removed_at=None).values("holders")
    for user in former_seat.holders.filter(pk__in=active_holder_ids):
        remove_seat_holder(context, former_seat, user)
    former_seat.name = build_unique_seat_name(context, former_seat.name)
    context.update_row(Seat, former_seat.uid, removed_at=None, role=role, name=former_seat.name)


def remove_seat_holder(context: CommandContext, seat: Seat, user: User) -> None:
    """Remove `user` from `seat.holders`. The last account's guest devices are removed with it."""
    has_other_account = seat.holders.filter(is_guest=False).exclude(pk=user.pk).exists()
    is_last_account = not user.is_guest and not has_other_account
    remove_holders(context, seat, list(seat.holders.all()) if is_last_account else [user])


def deactivate_seat(context: CommandContext, seat: SeatData, payload: EventPayload) -> None:
    """Soft-delete `seat`, which events still reference. The next refresh closes its sockets."""
    prepare_gm_removal(context, seat)
    context.create_event(payload, audience=TABLE)
    context.update_row(Seat, seat.uid, removed_at=timezone.now(), is_away=False)
    SeatLink.objects.filter(seat=seat.pk).delete()


def prepare_gm_removal(context: CommandContext, seat: SeatData) -> None:
    """If `seat` is a GM, require another GM who can sign in, and delete the links it issued."""
    if seat.role != Role.GM:
        return
    gm_seats = query_account_gm_seats().filter(campaign=context.snapshot.pk)
    # The GM of a demo or a CLI import has no account, and can still manage other such GMs.
    if seat.uid == context.viewer.seat_uid or gm_seats.filter(pk=seat.pk).exists():
        _require_other_gm(gm_seats, seat)
    SeatLink.objects.filter(issuer=seat.pk).delete()


def _require_other_gm(gm_seats: QuerySet[Seat], seat: SeatData) -> None:
    if not gm_seats.exclude(pk=seat.pk).exists():
        raise CommandRejectedError(
            _(
                "A campaign needs a GM with an account. First give the role to someone who has "
                "one. A guest can choose “Create an account” in the menu."
            )
        )
