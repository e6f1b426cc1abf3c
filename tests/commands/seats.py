from accounts.models import User
from campaigns.commands import ANY_SEAT
from tests.commands import NON_GM_SEATS, register_case, register_live_pages
from tests.support.seat_requests import create_guest_seat, request_seat
from tests.support.users import SeatClient


@register_live_pages
def list_people_pages(campaign):
    return [("people", {})]


@register_case("campaign.rename")
def arrange_rename_campaign(campaign):
    return campaign.gm, {"name": "The Amber Road"}


@register_case("seat.rename", by=ANY_SEAT)
def arrange_rename_own_seat(campaign):
    return campaign.english, {"seat": campaign.english.seat_uid, "name": "Edie"}


@register_case("seat.set_role")
def arrange_promote_second_gm(campaign):
    return campaign.gm, {"seat": campaign.french.seat_uid, "role": "gm"}


@register_case("seat.pass_gm")
def arrange_transfer_gm_role(campaign):
    return campaign.gm, {"seat": campaign.english.seat_uid}


@register_case("seat.remove")
def arrange_remove_player(campaign):
    return campaign.gm, {"seat": campaign.french.seat_uid}


@register_case("seat.leave", by=ANY_SEAT)
def arrange_leave_campaign(campaign):
    return campaign.spectator, {}


@register_case("seat.restore")
def arrange_restore_seat(campaign):
    removed_client = SeatClient("Gone").join_campaign(campaign.uid, "player")
    campaign.gm.run_command("seat.remove", seat=removed_client.seat_uid)
    return campaign.gm, {"seat": removed_client.seat_uid}


@register_case("seat.link", hidden_from=NON_GM_SEATS)
def arrange_link_guest_seat(campaign):
    User.objects.filter(pk=campaign.french.user.pk).update(is_guest=True)
    return campaign.gm, {"seat": campaign.french.seat_uid}


@register_case("seat.link_device", by=ANY_SEAT, hidden_from=("gm", "english", "spectator"))
def arrange_link_own_device(campaign):
    User.objects.filter(pk=campaign.french.user.pk).update(is_guest=True)
    return campaign.french, {}


@register_case("seat.sign_out")
def arrange_sign_out_guest(campaign):
    return campaign.gm, {"seat": create_guest_seat(campaign.uid, "Ana").seat_uid}


@register_case("seat.admit")
def arrange_answer_seat_request(campaign):
    create_guest_seat(campaign.uid, "Ana")
    invite_url = campaign.gm.run_command("invite.create").dialog.url
    return campaign.gm, {"request": request_seat(invite_url, "Ana").uid}


@register_case("seat.decline", hidden_from=NON_GM_SEATS)
def arrange_decline_seat_request(campaign):
    return arrange_answer_seat_request(campaign)


@register_case("invite.create", hidden_from=NON_GM_SEATS)
def arrange_create_invite(campaign):
    return campaign.gm, {"role": "spectator", "days": 1}


@register_case("invite.revoke", hidden_from=NON_GM_SEATS)
def arrange_revoke_invite(campaign):
    return campaign.gm, {"invite": campaign.gm.run_command("invite.create").uid}
