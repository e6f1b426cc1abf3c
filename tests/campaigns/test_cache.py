from operator import attrgetter

import pytest
from django.http import Http404

from campaigns.access import require_found
from campaigns.cache import cache_by_revision, get_latest_snapshot, run_with_snapshot
from campaigns.models import Event, Seat
from campaigns.revisions import write_revision
from campaigns.selectors import get_seats
from campaigns.transactions import lock_campaign
from campaigns.visibility import TABLE
from chat.events import POST_NARRATION


def list_seat_names(snapshot):
    return [seat.name for seat in get_seats(snapshot).values()]


def rename_gm_seat(campaign, name):
    with lock_campaign(campaign.uid) as context:
        context.update_row(Seat, campaign.gm.seat_uid, name=name)


def test_loader_stays_cached_after_write_to_other_table(campaign, django_assert_num_queries):
    run_with_snapshot(campaign.uid, list_seat_names)
    with lock_campaign(campaign.uid) as context:
        context.create_event(POST_NARRATION(), audience=TABLE)

    with django_assert_num_queries(1):
        assert run_with_snapshot(campaign.uid, list_seat_names)[0] == "Greta"


def test_loader_reloads_after_write_to_its_table(campaign):
    run_with_snapshot(campaign.uid, list_seat_names)
    rename_gm_seat(campaign, "Gudrun")

    assert run_with_snapshot(campaign.uid, list_seat_names)[0] == "Gudrun"


def test_transaction_reads_own_writes_and_rolls_back_on_error(campaign):
    def write_and_raise():
        with lock_campaign(campaign.uid) as context:
            list_seat_names(context.snapshot)
            context.update_row(Seat, campaign.gm.seat_uid, name="Gudrun")
            context.create_event(POST_NARRATION(), audience=TABLE)
            raise ValueError(list_seat_names(context.snapshot)[0])

    with pytest.raises(ValueError, match="Gudrun"):
        write_and_raise()

    assert list_seat_names(get_latest_snapshot(campaign.uid))[0] == "Greta"
    assert not Event.objects.filter(kind="post.narration").exists()


def test_run_with_snapshot_retries_after_concurrent_write(campaign):
    results = []

    def read_with_concurrent_write(snapshot):
        results.append(list_seat_names(snapshot)[0])
        if len(results) == 1:
            rename_gm_seat(campaign, "Gudrun")
        return results[-1]

    assert run_with_snapshot(campaign.uid, read_with_concurrent_write) == "Gudrun"


def test_command_stores_its_entries_on_commit(campaign, django_assert_num_queries):
    with lock_campaign(campaign.uid) as context:
        context.update_row(Seat, campaign.gm.seat_uid, name="Gudrun")
        list_seat_names(context.snapshot)

    with django_assert_num_queries(1):
        assert run_with_snapshot(campaign.uid, list_seat_names)[0] == "Gudrun"


@cache_by_revision
def get_seat_name(snapshot, seat_uid):
    return require_found(get_seats(snapshot).get(seat_uid)).name


def load_greeting(campaign, seat_uid, calls):
    """Return a value that depends on the seats only through `get_seat_name`."""

    def build_greeting(snapshot):
        calls.append(snapshot.revision)
        try:
            return ["Hello", get_seat_name(snapshot, seat_uid)]
        except Http404:
            return ["Goodbye"]

    return run_with_snapshot(
        campaign.uid, lambda snapshot: snapshot.get_or_load("greeting", build_greeting, snapshot)
    )


def test_loader_is_skipped_while_its_dependencies_keep_their_values(campaign):
    calls = []
    greeting = load_greeting(campaign, campaign.english.seat_uid, calls)

    rename_gm_seat(campaign, "Gudrun")

    assert load_greeting(campaign, campaign.english.seat_uid, calls) is greeting
    assert len(calls) == 1


def test_loader_runs_again_after_indirect_dependency_changes(campaign):
    load_greeting(campaign, campaign.gm.seat_uid, [])

    rename_gm_seat(campaign, "Gudrun")

    assert load_greeting(campaign, campaign.gm.seat_uid, []) == ["Hello", "Gudrun"]


def test_loader_follows_dependency_that_starts_and_stops_raising(campaign):
    seat_uid = campaign.english.seat_uid
    greetings = []
    for removed_at in (None, "2026-01-01T00:00Z", None):
        with lock_campaign(campaign.uid) as context:
            context.update_row(Seat, seat_uid, removed_at=removed_at)
        greetings.append(load_greeting(campaign, seat_uid, [])[0])

    assert greetings == ["Hello", "Goodbye", "Hello"]


def test_reloaded_value_keeps_its_identity_if_unchanged(campaign):
    seats = run_with_snapshot(campaign.uid, get_seats)

    rename_gm_seat(campaign, "Greta")

    assert run_with_snapshot(campaign.uid, get_seats) is seats


def test_min_revision_queries_only_if_known_revision_is_older(campaign, django_assert_num_queries):
    revision = run_with_snapshot(campaign.uid, attrgetter("revision"))
    # Another process commits a revision.
    write_revision(get_latest_snapshot(campaign.uid).pk, revision + 1, {})

    for min_revision, query_count in ((revision, 0), (revision + 1, 1)):
        with django_assert_num_queries(query_count):
            snapshot = run_with_snapshot(campaign.uid, lambda each: each, min_revision=min_revision)
        assert snapshot.revision == min_revision
