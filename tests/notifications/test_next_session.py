from datetime import UTC, datetime, timedelta

import icalendar
import pytest
from django.db.models import F
from django.utils import timezone

from campaigns.commands import CommandRejectedError
from campaigns.models import Event, NextSession
from campaigns.transactions import lock_campaign
from notifications.inbox.scanning import scan_changed_campaigns
from notifications.schedule import reminders
from tests.commands.attendance import schedule_session
from tests.notifications.email_helpers import confirm_address
from tests.notifications.outbox_helpers import deliver_notifications, list_inbox_titles
from tooling.harness.dom_patching import parse_html

NEXT_YEAR = timezone.now().year + 1


@pytest.fixture(autouse=True)
def keep_connection(monkeypatch):
    """On PostgreSQL a job closes its connection, which holds the test's transaction."""
    monkeypatch.setattr("realtime.executors.release_connection", lambda: None)


def simulate_elapsed_time(campaign, **delay):
    elapsed = timedelta(**delay)
    with lock_campaign(campaign.uid) as context:
        context.get_queryset(NextSession).update(
            starts_at=F("starts_at") - elapsed, remind_at=F("remind_at") - elapsed
        )


def set_july_date(campaign, day=9, time_zone="Europe/Paris"):
    starts_at = f"{NEXT_YEAR}-07-{day:02}T20:00"
    campaign.gm.run_command("session.schedule", starts_at=starts_at, time_zone=time_zone)


def download_calendar_event(campaign):
    response = campaign.spectator.client.get(campaign.build_url("next_session_calendar"))
    assert response["Content-Type"] == "text/calendar; charset=utf-8"
    calendar = icalendar.Calendar.from_ical(response.content)
    assert (calendar["VERSION"], "PRODID" in calendar) == ("2.0", True)
    [event] = calendar.events
    return event


def count_reminders():
    return Event.objects.filter(kind="session.reminder").count()


def test_schedule_uses_offset_that_time_zone_has_on_that_date(campaign):
    set_july_date(campaign)

    assert NextSession.objects.get().starts_at == datetime(NEXT_YEAR, 7, 9, 18, tzinfo=UTC)
    scan_changed_campaigns()
    time_element = parse_html(campaign.english.get_html("/inbox/")).select_one(".inbox-title time")
    assert time_element["datetime"] == f"{NEXT_YEAR}-07-09T20:00:00+02:00"


@pytest.mark.parametrize(
    ("time_zone", "expected_time"),
    [("America/New_York", "2 p.m. (New York)"), ("Etc/Unknown", "8 p.m. (Paris)")],
)
def test_push_and_email_give_date_in_time_zone_of_recipient_if_known(
    campaign, push_service, smtp, time_zone, expected_time
):
    subscription = push_service.subscribe_client(campaign.english.client, time_zone=time_zone)
    confirm_address(campaign.english, smtp, time_zone=time_zone)

    set_july_date(campaign)
    deliver_notifications()

    expected_title = f"The next session is set for July 9, {NEXT_YEAR}, {expected_time}."
    assert subscription.pop_titles() == [expected_title]
    [digest] = smtp.messages
    assert digest["Subject"].endswith(expected_title)
    assert expected_title in digest.get_content()


@pytest.mark.parametrize(
    ("starts_at", "time_zone"),
    [
        ("2020-01-01T20:00", "UTC"),
        ("9999-12-31T23:59", "America/Lima"),
        ("0001-01-01T00:00", "Asia/Tokyo"),
        ("Friday", "UTC"),
        (f"{NEXT_YEAR}-07-09T20:00", "Europe"),
    ],
)
def test_schedule_rejects_invalid_date_or_time_zone(campaign, starts_at, time_zone):
    with pytest.raises(CommandRejectedError, match=r"date|Time zone"):
        campaign.gm.run_command("session.schedule", starts_at=starts_at, time_zone=time_zone)


def test_answers_are_replaced_by_seat_and_reset_by_new_date(campaign):
    set_july_date(campaign)
    seen_time = int(NextSession.objects.get().starts_at.timestamp())
    for answer in ("yes", "no"):
        campaign.english.run_command("session.answer", answer=answer, starts_at=seen_time)
    html = campaign.gm.get_html(campaign.build_url("dialog", "next-session"))
    for label, name in (("Yes", "Greta"), ("No", "Edith"), ("No answer yet", "François")):
        assert f"<dt>{label}</dt><dd>{name}</dd>" in html

    set_july_date(campaign, day=10)

    assert NextSession.objects.get().declined == []
    assert len(list_inbox_titles(campaign.english)) == 1
    with pytest.raises(CommandRejectedError, match="date has changed"):
        campaign.english.run_command("session.answer", answer="yes", starts_at=seen_time)


def test_undo_of_cancellation_restores_date_and_answers(campaign):
    schedule_session(campaign)
    campaign.english.run_command("session.answer", answer="no")
    columns = ("starts_at", "time_zone", "accepted", "declined")
    expected_row = NextSession.objects.values(*columns).get()

    command, fields = campaign.gm.run_command("session.cancel").undo
    [title] = list_inbox_titles(campaign.english)
    assert title.endswith("is cancelled.")
    campaign.gm.run_command(command, **fields)

    assert NextSession.objects.values(*columns).get() == expected_row


def test_calendar_file_keeps_uid_and_increments_sequence_after_change(campaign):
    campaign.gm.run_command("campaign.rename", name="Sel; été, \\ 🎲")
    set_july_date(campaign)
    first_event = download_calendar_event(campaign)

    set_july_date(campaign, day=10, time_zone="America/New_York")

    event = download_calendar_event(campaign)
    assert event.start == datetime(NEXT_YEAR, 7, 11, 0, tzinfo=UTC)
    assert (event.uid, first_event.sequence, event.sequence) == (first_event.uid, 0, 1)
    assert event.summary == "Sel; été, \\ 🎲"
    assert "DTSTAMP" in event


@pytest.mark.parametrize(("hours_until_start", "lead_hours"), [(72, 24), (25, 1), (1.5, 1 / 6)])
def test_reminder_is_sent_once_to_seats_that_did_not_decline(
    campaign, hours_until_start, lead_hours
):
    schedule_session(campaign, hours=hours_until_start)
    campaign.french.run_command("session.answer", answer="no")
    simulate_elapsed_time(campaign, hours=hours_until_start - lead_hours, minutes=-1)
    reminders.process_due_dates()
    assert count_reminders() == 0

    simulate_elapsed_time(campaign, minutes=2)
    reminders.process_due_dates()
    # A second process that listed the row before the first one handled it.
    reminders._process_due_date(campaign.uid)

    assert count_reminders() == 1
    assert list_inbox_titles(campaign.gm)[0].startswith("Reminder: the next session")
    assert not any("Reminder" in title for title in list_inbox_titles(campaign.french))


def test_past_date_sends_no_reminder_and_expires(campaign):
    schedule_session(campaign, days=3)

    simulate_elapsed_time(campaign, days=3, hours=1)
    reminders.process_due_dates()
    assert (count_reminders(), NextSession.objects.count()) == (0, 1)

    simulate_elapsed_time(campaign, hours=3)
    reminders.process_due_dates()
    assert not NextSession.objects.exists()


@pytest.mark.parametrize(("hours_until_start", "row_count"), [(1, 0), (48, 1)])
def test_session_start_clears_only_a_near_date(campaign, hours_until_start, row_count):
    schedule_session(campaign, hours=hours_until_start)

    campaign.gm.run_command("session.start")

    assert NextSession.objects.count() == row_count
