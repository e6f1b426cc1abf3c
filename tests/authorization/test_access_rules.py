import pytest
from django.conf import settings
from django.urls import reverse
from django.utils import translation

from campaigns.commands import COMMANDS
from tests.authorization import access_rules
from tests.authorization.helpers import (
    FIRST_CASES,
    AuthorizationFixture,
    dump_campaign_rows,
    get_client,
    list_routes,
    post_command,
    roll_back_changes,
)
from tests.commands import CASES

ROUTES = list(list_routes())
ROLES = {"gm": "gm", "english": "player", "french": "player", "spectator": "spectator"}


@pytest.fixture
def campaign(db):
    return AuthorizationFixture()


def is_access_granted(client, url):
    """Return whether GET or POST passes authorization. A form validation error counts as access."""
    responses = []
    for send_request in (client.get, client.post):
        with roll_back_changes(client):
            responses.append(send_request(url))
    sign_in_prefix = f"{reverse('sign_in')}?"
    assert all(response.status_code < 500 for response in responses)
    return any(
        response.status_code not in (401, 403, 404, 405)
        and not response.get("Location", "").startswith(sign_in_prefix)
        for response in responses
    )


def list_role_rejection_messages():
    messages = []
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            messages += map(
                translation.gettext, ("Only the GM can do that.", "Spectators only watch.")
            )
    return messages


def test_every_url_has_access_rule():
    assert {name for name, _ in ROUTES} == set(access_rules.URLS), (
        "add the URL to tests/authorization/access_rules.py"
    )


@pytest.mark.parametrize("case", CASES, ids=str)
def test_command_declares_roles_expected_by_case(case):
    assert set(COMMANDS[case.command].by) == set(case.by)


@pytest.mark.parametrize(("name", "arguments"), ROUTES, ids=[name for name, _ in ROUTES])
def test_url_access_matches_rule(campaign, name, arguments):
    url = campaign.build_route_url(name, arguments, campaign.create_uids(arguments))
    granted_users = [
        user_name
        for user_name in access_rules.ANYONE
        if is_access_granted(get_client(campaign, user_name), url)
    ]
    assert granted_users == list(access_rules.URLS[name])

    if "campaign" in arguments and set(arguments) & set(access_rules.UID_FACTORIES):
        cross_campaign_url = campaign.build_route_url(
            name, arguments, AuthorizationFixture().create_uids(arguments)
        )
        assert not [
            user_name
            for user_name in access_rules.MEMBERS
            if is_access_granted(get_client(campaign, user_name), cross_campaign_url)
        ]


@pytest.mark.parametrize("case", FIRST_CASES, ids=str)
def test_command_is_rejected_for_undeclared_roles(campaign, case):
    allowed = {name for name, role in ROLES.items() if role in COMMANDS[case.command].by}
    author, fields = case.arrange(campaign)
    rows_before = dump_campaign_rows(campaign.uid)

    for user_name in set(access_rules.ANYONE) - allowed:
        response = post_command(get_client(campaign, user_name), campaign.uid, case.command, fields)
        if user_name in access_rules.MEMBERS and response.status_code == 200:
            assert response.json()["answer"]["refused"] in list_role_rejection_messages(), user_name
        else:
            assert response.status_code in (302, 404), user_name

    # Another campaign's GM sends the command to their own campaign, with this campaign's uids.
    response = post_command(
        campaign.outsider.client, campaign.outsider.campaign_uid, case.command, fields
    )
    uids = {row["uid"] for row in rows_before if "uid" in row}
    if any(value in uids for value in fields.values() if isinstance(value, str)):
        assert "refused" in response.json()["answer"]
    assert dump_campaign_rows(campaign.uid) == rows_before
    assert (
        "refused"
        not in post_command(author.client, campaign.uid, case.command, fields).json()["answer"]
    )
