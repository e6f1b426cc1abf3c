"""The `view` and `dialog` messages, and the frames of an open dialog."""

import json

import pytest

from realtime import executors, messages, subscriptions
from tests.invariants.simulated_pages import SimulatedPage
from tests.support.scenes import add_handout


@pytest.fixture
def page(campaign, monkeypatch):
    """The English player's table page. Jobs run in the test's thread and transaction."""
    for name in ("submit_job", "submit_dialog_job"):
        monkeypatch.setattr(executors, name, lambda campaign_uid, job, *args: job(*args))
    page = SimulatedPage(campaign.english, "table", {})
    subscriptions.add_subscription(page.subscription)
    yield page
    subscriptions.remove_subscription(page.subscription)


@pytest.fixture
def handout_uid(campaign):
    uid = add_handout(campaign, campaign.scene_uid)
    campaign.gm.run_command("handout.reveal", handout=uid)
    return uid


def send_message(page, **message):
    messages.handle_message(page.subscription, json.dumps(message))


def pop_dialog_updates(page):
    page.refresh_page()
    updates = [frame["dialog"] for frame in page.frames if "dialog" in frame]
    page.frames.clear()
    return updates


def test_open_dialog_is_sent_only_when_its_html_changes(campaign, handout_uid, page):
    key = f"handout?handout={handout_uid}#1"
    send_message(page, say="dialog", name=key)
    [update] = pop_dialog_updates(page)
    assert "The sealed letter" in update["html"]

    add_handout(campaign, campaign.scene_uid, "A hidden map")
    page.refresh_page()
    assert page.frames == []

    campaign.gm.run_command("handout.edit", handout=handout_uid, title="The opened letter")
    [update] = pop_dialog_updates(page)
    assert "The opened letter" in update["html"]

    campaign.gm.run_command("handout.hide", handout=handout_uid)
    assert pop_dialog_updates(page) == [{"key": key, "html": None}]


def test_closed_dialog_is_not_sent(campaign, handout_uid, page):
    send_message(page, say="dialog", name=f"handout?handout={handout_uid}#1")
    assert pop_dialog_updates(page)
    send_message(page, say="dialog", name="")

    campaign.gm.run_command("handout.hide", handout=handout_uid)

    assert pop_dialog_updates(page) == []


@pytest.mark.parametrize("key", ["unknown#1", "scene_new#1", "handout?handout=%00#1", "?#"])
def test_invalid_or_forbidden_dialog_key_closes_dialog(page, key):
    send_message(page, say="dialog", name=key)
    assert pop_dialog_updates(page) == [{"key": key, "html": None}]


def test_rate_limited_messages_are_applied_at_next_revision_check(campaign, page, monkeypatch):
    character_uid = campaign.create_character("Brenna", campaign.french)
    campaign.add_truth(character_uid, "Reads the stars")
    assert campaign.ysolde_uid
    page.refresh_page()
    page.frames.clear()
    revision = page.subscription.revision
    monkeypatch.setattr(messages.rate_limits, "hit_rate_limit", lambda name, key: True)

    send_message(page, say="view", fields=f"sheet={character_uid}")
    send_message(page, say="dialog", name="limits#1")
    assert page.frames == []
    subscriptions.handle_revision(campaign.uid, revision)

    page_frame, dialog_frame = page.frames
    assert "Reads the stars" in str(page_frame)
    assert "Lines and veils" in dialog_frame["dialog"]["html"]
