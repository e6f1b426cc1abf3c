"""Idempotency keys, and the status of each kind of failure."""

from unittest.mock import Mock

import pytest
from django.db import OperationalError
from django.db.models import QuerySet
from django.urls import reverse

from api.models import StoredResponse
from tests.api.helpers import ApiClient, assert_problem


def list_post_texts(client):
    events = client.fetch_json("list_events")["items"]
    return [event["text"] for event in events if event["text"]]


def test_retry_with_same_key_returns_same_response_and_writes_once(campaign):
    client = ApiClient(campaign.gm)

    first, second = (
        client.send_command("post.write", idempotency_key="1", text="A horn.") for _ in range(2)
    )

    assert first.json()["uid"]
    assert second.json() == first.json()
    assert list_post_texts(client) == ["A horn."]


def test_concurrent_retry_receives_response_of_first_request(campaign, monkeypatch):
    client = ApiClient(campaign.gm)
    first = client.send_command("post.write", idempotency_key="1", text="A horn.")
    exists = QuerySet.exists
    # The second request checks for a stored response before the first has committed.
    monkeypatch.setattr(
        QuerySet, "exists", lambda rows: rows.model is not StoredResponse and exists(rows)
    )

    second = client.send_command("post.write", idempotency_key="1", text="A horn.")

    assert second.json() == first.json()
    assert list_post_texts(client) == ["A horn."]


def test_key_is_rejected_for_different_request_but_not_for_other_token(campaign):
    client = ApiClient(campaign.gm)
    client.send_command("post.write", idempotency_key="1", text="A horn.")

    assert_problem(client.send_command("post.write", idempotency_key="1", text="A drum."), 422)
    ApiClient(campaign.gm).send_command("post.write", idempotency_key="1", text="A bell.")
    assert list_post_texts(client) == ["A horn.", "A bell."]


def test_key_of_rejected_command_can_be_reused(campaign):
    client = ApiClient(campaign.gm)
    assert_problem(client.send_command("scene.create", idempotency_key="1"), 422)

    assert client.send_command("scene.create", idempotency_key="1", title="Ford").json()["uid"]


@pytest.mark.parametrize(
    ("fields", "invalid_field"),
    [
        ({}, "title"),
        ({"title": 3}, "title"),
        ({"title": "a" * 500}, "title"),
        ({"title": "Ford", "live": "yes"}, "live"),
        ({"title": "Ford", "seats": "abc"}, "seats"),
        ({"title": "Ford", "titel": "Ford"}, "titel"),
    ],
)
def test_invalid_field_is_named_in_422(campaign, fields, invalid_field):
    problem = assert_problem(ApiClient(campaign.gm).send_command("scene.create", **fields), 422)

    assert [error["field"] for error in problem["errors"]] == [invalid_field]


def test_false_clears_flag_and_omitted_field_is_kept_in_partial_update(campaign):
    client, uid = ApiClient(campaign.gm), campaign.resolution.uid
    client.send_command("resolution.frame", resolution=uid, chaos_risk=True, stakes="The mule")
    assert client.fetch_json("get_resolution", uid)["frame"]["chaos_risk"]

    client.send_command("resolution.frame", resolution=uid, chaos_risk=False, focus=None)

    frame = client.fetch_json("get_resolution", uid)["frame"]
    assert (frame["chaos_risk"], frame["focus"], frame["stakes"]) == (False, "", "The mule")


def test_rejections_have_distinct_statuses(campaign):
    gm, player = ApiClient(campaign.gm), ApiClient(campaign.english)
    hidden_uid = campaign.create_character("The spy")

    assert_problem(player.send_command("session.start"), 403)
    assert_problem(ApiClient(campaign.gm, is_read_only=True).send_command("session.start"), 403)
    assert_problem(player.send_command("character.retire", character=hidden_uid), 404)
    assert_problem(gm.send_command("session.begin"), 404)
    assert_problem(gm.send_command("page.upload", picture="not Base64"), 422)
    assert_problem(gm.send_command("roll.throw", resolution=campaign.resolution.uid, seen="0"), 409)


def test_conflict_carries_token_that_confirms_command(campaign):
    client = ApiClient(campaign.gm)
    truth_id = campaign.add_truth(campaign.ysolde_uid, "Was paid", secrecy=2)
    fields = {"resolution": campaign.resolution.uid, "side": 0, "sheet": campaign.ysolde_uid}

    problem = assert_problem(
        client.send_command("bet.add", truth=truth_id, ask=True, **fields), 409
    )
    response = client.send_command(
        "bet.add", truth=truth_id, ask=True, confirmed=problem["confirmed"], **fields
    )

    assert response.status_code == 200


@pytest.mark.parametrize("body", [b"{", b"[]", b'{"text": "\\ud800"}', b"\xff", b"[" * 5000])
def test_body_that_is_not_json_object_is_400(campaign, body):
    client = ApiClient(campaign.gm)
    url = client.build_url("run_command", "post.write")

    assert_problem(client.http.post(url, body, content_type="application/json"), 400)


def test_failures_outside_endpoints_are_problems(campaign, settings):
    client = ApiClient(campaign.gm)
    url = client.build_url("get_campaign")

    assert_problem(client.http.get(f"{url}unknown"), 404)
    assert_problem(client.http.get(url, headers={"Host": "wrong.invalid"}), 400)
    assert_problem(client.http.post(reverse("api_openapi")), 405)
    assert_problem(response := client.http.delete(url), 405)
    assert response["Allow"] == "GET"
    assert_problem(response := campaign.gm.client.get(url), 401)
    assert response["WWW-Authenticate"] == "Bearer"


@pytest.mark.parametrize(("error", "status"), [(KeyError("mule"), 500), (OperationalError(), 503)])
def test_server_failure_is_problem_without_its_message(campaign, monkeypatch, error, status):
    client = ApiClient(campaign.gm)
    client.http.raise_request_exception = False
    monkeypatch.setattr("api.commands.execution.execute_command", Mock(side_effect=error))

    assert "mule" not in str(assert_problem(client.send_command("session.start"), status))


@pytest.mark.parametrize("limit_name", ["api", "post"])
def test_rate_limit_is_429_with_remaining_window(campaign, settings, limit_name):
    settings.RATE_SCALE = 1
    settings.RATE_LIMITS = settings.RATE_LIMITS | {limit_name: "1 per minute"}
    client = ApiClient(campaign.gm)
    assert client.send_command("post.write", text="A horn.").status_code == 200

    assert_problem(response := client.send_command("post.write", text="A drum."), 429)
    assert 50 < int(response["Retry-After"]) <= 60
