"""Two concurrent commands, each in a transaction on its own connection."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from campaigns.commands import CommandRejectedError
from campaigns.signals import pre_commit
from resolution.models import Bet, Roll
from tests.commands.sheets import CharacterFixture
from tests.support.campaign import CampaignFixture


@pytest.fixture
def campaign(transactional_db):
    return CampaignFixture()


@pytest.fixture
def run_concurrently():
    """Return a function that starts `second` after `first` has written but before it commits.

    That function returns the result or rejection of each command.
    """
    written, started = threading.Event(), threading.Event()

    def delay_commit(**_signal):
        if not written.is_set():
            written.set()
            assert started.wait(30)
            # Give `second` time to read stale rows, in case no lock blocks it.
            time.sleep(0.3)

    def try_command(command):
        try:
            return command()
        except CommandRejectedError as error:
            return error
        finally:
            connection.close()

    def run_concurrently(first, second):
        # Connect only now, or a command that arranges the test would be the delayed one.
        pre_commit.connect(delay_commit)
        with ThreadPoolExecutor(2) as executor:
            first_future = executor.submit(try_command, first)
            assert written.wait(30), first_future.result()
            second_future = executor.submit(try_command, lambda: started.set() or second())
        return first_future.result(), second_future.result()

    yield run_concurrently
    pre_commit.disconnect(delay_commit)


def build_throw_call(campaign):
    fields = campaign.resolution.build_throw_fields()
    return lambda: campaign.gm.run_command("roll.throw", **fields)


def build_bet_call(campaign):
    return lambda: campaign.resolution.add_bets(campaign.english, "A rope")


def test_concurrent_throws_create_one_roll(campaign, run_concurrently):
    _, second_result = run_concurrently(build_throw_call(campaign), build_throw_call(campaign))
    assert "already thrown" in second_result.message
    assert Roll.objects.count() == 1


def test_throw_is_rejected_after_concurrent_bet(campaign, run_concurrently):
    _, roll_result = run_concurrently(build_bet_call(campaign), build_throw_call(campaign))
    assert "has just changed" in roll_result.message
    assert not Roll.objects.exists()
    assert Bet.objects.filter(wording="A rope").count() == 1


def test_bet_is_rejected_after_concurrent_throw(campaign, run_concurrently):
    _, bet_result = run_concurrently(build_throw_call(campaign), build_bet_call(campaign))
    assert isinstance(bet_result, CommandRejectedError)
    assert not Bet.objects.filter(wording="A rope").exists()


def build_reword_call(sheet_fixture, seat_client, entry_id, wording):
    fields = sheet_fixture.build_edit_fields(entry_id, wording)
    return lambda: seat_client.run_command("truth.edit", **fields)


def test_concurrent_edits_of_different_truths_both_apply(campaign, run_concurrently):
    sheet_fixture = CharacterFixture(campaign)
    run_concurrently(
        build_reword_call(sheet_fixture, campaign.gm, sheet_fixture.public_truth_id, "Doubt"),
        build_reword_call(sheet_fixture, campaign.english, sheet_fixture.owner_secret_id, "Paid"),
    )
    sheet = sheet_fixture.get_sheet(campaign.gm)
    assert [
        sheet.find_entry(entry_id).wording
        for entry_id in (sheet_fixture.public_truth_id, sheet_fixture.owner_secret_id)
    ] == ["Doubt", "Paid"]


def test_concurrent_edits_of_same_truth_reject_second(campaign, run_concurrently):
    sheet_fixture = CharacterFixture(campaign)
    _, second_result = run_concurrently(
        build_reword_call(sheet_fixture, campaign.gm, sheet_fixture.public_truth_id, "Doubt"),
        build_reword_call(sheet_fixture, campaign.english, sheet_fixture.public_truth_id, "Love"),
    )
    assert isinstance(second_result, CommandRejectedError)
    assert (
        sheet_fixture.get_sheet(campaign.gm).find_entry(sheet_fixture.public_truth_id).wording
        == "Doubt"
    )


def test_concurrent_commands_with_same_id_apply_once(campaign, run_concurrently):
    driver = campaign.resolution

    def add_bet():
        return driver.add_bets(campaign.english, "A rope", command_id="a" * 20)

    assert not any(
        isinstance(result, CommandRejectedError) for result in run_concurrently(add_bet, add_bet)
    )
    assert Bet.objects.filter(wording="A rope").count() == 1
