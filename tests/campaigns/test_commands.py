"""The command dispatcher, tested through POST."""

import pytest

from campaigns.models import Event
from campaigns.transactions import lock_campaign


def post_command(campaign, seat_client, command, command_id="k" * 20, query=None, **fields):
    url = campaign.build_url("do", command, **query or {})
    return seat_client.client.post(url, fields, headers={"Command-Id": command_id}).json()["answer"]


def list_post_texts():
    return list(Event.objects.filter(kind__startswith="post.").values_list("text", flat=True))


def test_command_retry_is_accepted_and_applied_once(campaign):
    responses = [post_command(campaign, campaign.gm, "post.write", text="Dusk.") for _ in range(2)]

    assert not any("refused" in response for response in responses)
    assert list_post_texts() == ["Dusk."]


def test_command_rejection_names_field_in_author_language(campaign):
    response = post_command(campaign, campaign.french, "post.write", text="x" * 20_001)

    assert response["field"] == "text"
    assert "20001" in response["refused"]
    assert "caractères" in response["refused"]


@pytest.mark.parametrize(
    ("submitted", "expected"),
    [
        ("  Dusk.\r\nRain.\r\n", "Dusk.\nRain."),
        ("\ufeffE\u0301loi\u0308se", "Éloïse"),
        ("a\x00b\u202ec", "abc"),
    ],
)
def test_command_normalizes_text_before_storing(campaign, submitted, expected):
    post_command(campaign, campaign.gm, "post.write", text=submitted)

    assert list_post_texts() == [expected]


def test_command_is_rejected_during_impersonation(campaign):
    response = post_command(
        campaign, campaign.gm, "post.write", query={"as": campaign.english.seat_uid}, text="Dusk."
    )

    assert "only looking" in response["refused"]
    assert list_post_texts() == []


def test_impersonation_is_ignored_for_player(campaign):
    campaign.gm.run_command(
        "scene_truth.add", scene=campaign.scene_uid, wording="The guide was paid", hidden="on"
    )

    assert "was paid" not in campaign.english.get_html(
        campaign.build_url("table", **{"as": campaign.gm.seat_uid})
    )
    assert "was paid" in campaign.gm.get_html(campaign.build_url("table"))


def test_command_is_rejected_in_read_only_campaign(campaign):
    with lock_campaign(campaign.uid) as context:
        context.update_campaign(read_only=True)

    assert "read-only" in post_command(campaign, campaign.gm, "post.write", text="Dusk.")["refused"]


@pytest.mark.parametrize(("command", "command_id"), [("no.such", "k" * 20), ("post.write", "")])
def test_command_is_rejected_with_unknown_name_or_missing_id(campaign, command, command_id):
    assert (
        "out of date"
        in post_command(campaign, campaign.gm, command, command_id, text="Dusk.")["refused"]
    )
