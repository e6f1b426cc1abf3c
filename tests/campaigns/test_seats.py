import pytest

from campaigns.commands import CommandRejectedError
from campaigns.models import Seat
from campaigns.transactions import lock_campaign


def get_roles_by_name(campaign):
    seats = Seat.objects.filter(campaign__uid=campaign.uid, removed_at=None)
    return dict(seats.values_list("name", "role"))


@pytest.mark.parametrize(
    ("command", "fields"),
    [("seat.leave", {}), ("seat.remove", {}), ("seat.set_role", {"role": "player"})],
)
def test_last_gm_cannot_leave_role_until_another_gm_exists(campaign, command, fields):
    with pytest.raises(CommandRejectedError, match="needs a GM"):
        campaign.gm.run_command(command, seat=campaign.gm.seat_uid, **fields)

    campaign.gm.run_command("seat.set_role", seat=campaign.english.seat_uid, role="gm")
    campaign.gm.run_command(command, seat=campaign.gm.seat_uid, **fields)

    assert [name for name, role in get_roles_by_name(campaign).items() if role == "gm"] == ["Edith"]


def test_transfer_gm_role_makes_former_gm_player(campaign):
    campaign.gm.run_command("seat.pass_gm", seat=campaign.spectator.seat_uid)
    assert (get_roles_by_name(campaign)["Greta"], get_roles_by_name(campaign)["Sam"]) == (
        "player",
        "gm",
    )


def test_transfer_gm_role_rejects_seat_without_holder(campaign):
    with lock_campaign(campaign.uid) as context:
        unclaimed_seat = context.create_row(Seat, name="Imported", role="player")
    with pytest.raises(CommandRejectedError, match="needs a GM"):
        campaign.gm.run_command("seat.pass_gm", seat=unclaimed_seat.uid)
    assert (get_roles_by_name(campaign)["Greta"], get_roles_by_name(campaign)["Imported"]) == (
        "gm",
        "player",
    )


@pytest.mark.parametrize(
    "command",
    ["seat.set_role", "seat.pass_gm", "seat.remove", "seat.restore", "seat.link", "seat.rename"],
)
def test_seat_commands_reject_player_and_other_campaign_gm(campaign, command):
    fields = {"seat": campaign.french.seat_uid, "role": "gm", "name": "Mine"}
    with pytest.raises(CommandRejectedError, match="Only the GM"):
        campaign.english.run_command(command, **fields)
    with pytest.raises(CommandRejectedError, match="no longer there"):
        campaign.outsider.run_command(command, **fields)


def test_rename_seat_rejects_duplicate_name(campaign):
    with pytest.raises(CommandRejectedError, match="already has that name"):
        campaign.english.run_command("seat.rename", seat=campaign.english.seat_uid, name=" greta ")


def test_remove_seat_revokes_access_and_supports_undo(campaign):
    command, fields = campaign.gm.run_command("seat.remove", seat=campaign.english.seat_uid).undo
    assert campaign.english.client.get(campaign.build_url("table")).status_code == 404
    assert "The Salt Road" not in campaign.english.get_html("/")

    campaign.gm.run_command(command, **fields)
    assert "The Salt Road" in campaign.english.get_html("/")


def test_restore_seat_does_not_give_user_second_seat(campaign):
    first_seat_uid = campaign.english.seat_uid
    campaign.gm.run_command("seat.remove", seat=first_seat_uid)
    campaign.english.join_campaign(campaign.uid, "spectator")

    campaign.gm.run_command("seat.restore", seat=first_seat_uid)

    assert [seat.uid for seat in campaign.english.user.seats.all()] == [campaign.english.seat_uid]


def test_people_page_hides_invites_and_gm_controls_from_player(campaign):
    campaign.gm.run_command("invite.create")
    assert "invite.revoke" in campaign.gm.get_html(campaign.build_url("people"))
    page = campaign.english.get_html(campaign.build_url("people"))
    assert not [
        command_name
        for command_name in ("invite.", "seat.remove", "seat.set_role")
        if command_name in page
    ]
