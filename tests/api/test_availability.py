"""Which commands a token can run, and that each of those works from JSON."""

import jsonschema_rs
import pytest
from django.apps import apps

from api.commands.availability import is_available_to_tokens
from api.commands.schemas import build_form_schema
from archive.models import PublishedItem
from campaigns import commands
from campaigns.commands import COMMANDS, Command
from campaigns.models import Campaign, Seat
from exports.format import EXCLUDED_MODELS
from tests.api.helpers import ApiClient, assert_problem, convert_to_json
from tests.authorization.helpers import FIRST_CASES

UNAVAILABLE_COMMANDS = {
    "grants or withdraws access": """
        invite.create invite.revoke seat.leave seat.link seat.link_device seat.pass_gm seat.remove
        seat.restore seat.set_role seat.sign_out seat.admit seat.decline
    """,
    "sends data outside": """
        discord.remove discord.save discord.set_user notifications.choose overlay.open overlay.close
        publishing.choose publishing.choose_all publishing.close publishing.open
    """,
    "deletes the campaign": "campaign.delete",
}
UNAVAILABLE_NAMES = " ".join(UNAVAILABLE_COMMANDS.values()).split()
# Any other model that exports omit is presumed to hold a credential or an outside address.
WRITABLE_UNEXPORTED_MODELS = {"chat.Pause", "packs.PackImport", "packs.PackUpload"}
AVAILABLE_CASES = [case for case in FIRST_CASES if is_available_to_tokens(case.command)]


def read_access_state(campaign):
    row = Campaign.objects.get(uid=campaign.uid)
    labels = EXCLUDED_MODELS.keys() - WRITABLE_UNEXPORTED_MODELS
    tables = [apps.get_model(label)._meta.db_table for label in labels]
    seats = Seat.objects.filter(campaign=row).order_by("pk")
    return (
        row.deleted_at,
        {table: row.written.get(table) for table in tables},
        list(seats.values_list("uid", "role", "removed_at", "holders")),
    )


def test_every_unavailable_command_has_a_stated_reason():
    unavailable_names = {name for name in COMMANDS if not is_available_to_tokens(name)}

    assert unavailable_names == set(UNAVAILABLE_NAMES), (
        "add the command to UNAVAILABLE_COMMANDS, or to api/commands/availability.py"
    )


def test_unavailable_command_is_forbidden_to_gm_token(campaign):
    client = ApiClient(campaign.gm)

    for name in UNAVAILABLE_NAMES:
        assert "not available" in assert_problem(client.send_command(name), 403)["detail"]


@pytest.mark.parametrize(("module", "status"), [("chat.actions", 200), ("campaigns.actions", 403)])
def test_new_command_is_available_only_in_game_app(campaign, monkeypatch, module, status):
    def run_action(context):
        pass

    run_action.__module__ = module
    command = Command(COMMANDS["session.start"].form, run_action, commands.GM, "command", False)
    monkeypatch.setitem(COMMANDS._values, "example.run", command)

    assert ApiClient(campaign.gm).send_command("example.run").status_code == status


@pytest.mark.parametrize("case", AVAILABLE_CASES, ids=str)
def test_available_command_runs_from_json_and_changes_no_access(campaign, case):
    sender, fields = case.arrange(campaign)
    client = ApiClient(sender)
    values = convert_to_json(case.command, fields)
    expected_state = read_access_state(campaign)
    published_items = set(PublishedItem.objects.all())

    response = client.send_command(case.command, **values)

    assert response.status_code == 200, response.text
    jsonschema_rs.validate(build_form_schema(COMMANDS[case.command].form), values)
    assert read_access_state(campaign) == expected_state
    assert set(PublishedItem.objects.all()) <= published_items
    if undo := response.json()["undo"]:
        undo_response = client.send_command(undo["command"], **undo["fields"])
        assert undo_response.status_code == 200, undo_response.text
