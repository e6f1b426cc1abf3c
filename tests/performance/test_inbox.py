"""The inbox does not slow down as the log grows."""

from django.db import connection

from campaigns.models import Event
from campaigns.transactions import lock_campaign
from campaigns.visibility import TABLE
from notifications.inbox.scanning import scan_changed_campaigns
from tests.notifications.outbox_helpers import list_inbox_titles

MENTION_COUNT = 30


def count_sqlite_instructions(function):
    instructions = []
    connection.connection.set_progress_handler(lambda: instructions.append(None), 1)
    try:
        function()
    finally:
        connection.connection.set_progress_handler(None, 1)
    return len(instructions)


def test_inbox_work_is_independent_of_log_length(campaign):
    for _ in range(MENTION_COUNT):
        campaign.gm.run_command("post.write", text="@Edith your move")
    scan_changed_campaigns()

    def read_inbox():
        assert len(list_inbox_titles(campaign.english)) == MENTION_COUNT

    with lock_campaign(campaign.uid) as context:
        fields = {"campaign_id": context.snapshot.pk, "revision": 1, "touched": 1}
        Event.objects.bulk_create(
            Event(kind="post.narration", audience=TABLE, **fields) for _ in range(5000)
        )
    read_inbox()

    # Only SQLite can count its work.
    if connection.vendor == "sqlite":
        assert count_sqlite_instructions(read_inbox) < 15_000
