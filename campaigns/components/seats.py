"""The People page: seats, former seats and open invitations."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from campaigns.access import ViewContext, require_found, require_gm
from campaigns.components.base import Component, Slot, build_slot
from campaigns.components.registry import register_dialog, register_page, register_panel
from campaigns.localized_text import LocalizedText
from campaigns.seat_selectors import (
    has_pending_lock_notice,
    list_former_seat_names,
    list_open_invites,
    list_seat_details,
)
from campaigns.selectors import get_campaign, get_seats


@dataclass(frozen=True)
class SeatRow(Component):
    template = "campaigns/people/seat.html#active_row"
    uid: str
    name: str
    role: str
    gm_label: LocalizedText | None
    is_away: bool
    is_me: bool
    can_manage: bool
    holder_type: str
    can_link_device: bool
    has_locked_whispers: bool


@dataclass(frozen=True)
class FormerSeatRow(Component):
    template = "campaigns/people/seat.html#former_row"
    uid: str
    name: str


@dataclass(frozen=True)
class InviteRow(Component):
    template = "campaigns/people/invites.html#row"
    uid: str
    role: str
    expires_at: datetime


@dataclass(frozen=True)
class PeoplePage(Component):
    template = "campaigns/people/page.html#page"
    is_gm: bool
    has_former_seats: bool
    active_seats: Slot
    former_seats: Slot
    invites: Slot


@dataclass(frozen=True)
class InviteCreatedDialog(Component):
    template = "campaigns/people/invites.html#created_dialog"
    url: str
    role: str
    expires_at: datetime


@dataclass(frozen=True)
class SeatLinkCreatedDialog(Component):
    template = "campaigns/people/invites.html#seat_link_dialog"
    url: str
    name: str
    expires_at: datetime
    is_own_seat: bool


@dataclass(frozen=True)
class RenameSeatDialog(Component):
    template = "campaigns/people/seat.html#rename_dialog"
    uid: str
    name: str


@dataclass(frozen=True)
class CampaignNamePanel(Component):
    template = "campaigns/people/campaign_name.html"
    name: str


@dataclass(frozen=True)
class InvitePlayersNotice(Component):
    template = "campaigns/people/invites.html#invite_players_notice"


@dataclass(frozen=True)
class LockedWhispersNotice(Component):
    template = "campaigns/people/seat.html#locked_whispers_notice"


@register_panel("notices", 20)
def build_locked_whispers_notice(context: ViewContext) -> LockedWhispersNotice | None:
    return LockedWhispersNotice("locked-whispers") if has_pending_lock_notice(context) else None


@register_panel("notices", 90)
def build_invite_players_notice(context: ViewContext) -> InvitePlayersNotice | None:
    """Suggest inviting players while the campaign has only one seat."""
    return InvitePlayersNotice("alone") if len(get_seats(context.snapshot)) == 1 else None


@register_dialog("seat-name")
def build_rename_seat_dialog(context: ViewContext) -> RenameSeatDialog:
    seat = require_found(get_seats(context.snapshot).get(context.get_param("seat")))
    if seat.uid != context.viewer.seat_uid:
        require_gm(context)
    return RenameSeatDialog("seat-name", seat.uid, seat.name)


@register_panel("settings", 10)
def build_campaign_name_panel(context: ViewContext) -> CampaignNamePanel:
    return CampaignNamePanel("campaign-name", get_campaign(context.snapshot).name)


@register_page("people")
def build_people_page(context: ViewContext) -> PeoplePage:
    former_seats = build_slot("former-seats", _build_former_seat_rows(context))
    return PeoplePage(
        "people",
        is_gm=context.viewer.is_gm,
        has_former_seats=bool(former_seats.components),
        active_seats=build_slot("seats", _build_seat_rows(context)),
        former_seats=former_seats,
        invites=build_slot("open-invites", _build_invite_rows(context)),
    )


def _build_seat_rows(context: ViewContext) -> Iterator[SeatRow]:
    for seat in list_seat_details(context):
        yield SeatRow(
            f"seat-{seat.uid}",
            uid=seat.uid,
            name=seat.name,
            role=seat.role,
            gm_label=get_campaign(context.snapshot).vocabulary.gm_label,
            is_away=seat.is_away,
            is_me=seat.uid == context.viewer.seat_uid,
            can_manage=context.viewer.is_gm,
            holder_type=seat.holder_type,
            can_link_device=seat.can_link_device,
            has_locked_whispers=seat.has_locked_whispers,
        )


def _build_former_seat_rows(context: ViewContext) -> Iterator[FormerSeatRow]:
    for uid, name in list_former_seat_names(context):
        yield FormerSeatRow(f"former-{uid}", uid, name)


def _build_invite_rows(context: ViewContext) -> Iterator[InviteRow]:
    for invite in list_open_invites(context):
        yield InviteRow(f"invite-{invite.uid}", invite.uid, invite.role, invite.expires_at)
