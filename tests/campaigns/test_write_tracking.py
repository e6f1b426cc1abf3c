from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from accounts.models import User
from campaigns.cache import get_latest_snapshot
from campaigns.models import Seat
from campaigns.sql_classification import UnclassifiedStatementError
from campaigns.table_masks import UncacheableStatementError
from campaigns.transactions import lock_campaign
from campaigns.write_tracking import UntrackedWriteError, allow_untracked_writes
from chat.models import Bookmark


def execute_sql(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)


def rename_seats():
    return Seat.objects.update(name="Gudrun")


def test_write_outside_command_raises_before_executing(campaign):
    with pytest.raises(UnclassifiedStatementError, match="DELETE FROM campaigns_seat"):
        execute_sql("DELETE FROM campaigns_seat")
    with pytest.raises(UntrackedWriteError, match='UPDATE "campaigns_seat"'):
        execute_sql("""UPDATE "campaigns_seat" SET "name" = 'Gudrun'""")

    assert Seat.objects.get(uid=campaign.gm.seat_uid).name == "Greta"


def test_allow_untracked_writes_applies_only_to_its_block_and_thread(transactional_db):
    def rename_on_new_connection():
        try:
            rename_seats()
        finally:
            connection.close()

    with allow_untracked_writes(), ThreadPoolExecutor() as executor:
        assert rename_seats() == 0
        with pytest.raises(UntrackedWriteError):
            executor.submit(rename_on_new_connection).result()
    with pytest.raises(UntrackedWriteError):
        rename_seats()


def test_command_inside_allow_untracked_writes_records_only_tracked_tables(campaign):
    with allow_untracked_writes(), lock_campaign(campaign.uid) as context:
        rename_seats()
        User.objects.update(name="Gudrun")

    table_revisions = get_latest_snapshot(campaign.uid).table_revisions
    assert table_revisions["campaigns_seat"] == context.revision
    assert "accounts_user" not in table_revisions


def test_unclassified_read_raises_only_in_command_or_loader(campaign):
    sql = "SELECT name FROM campaigns_seat"
    execute_sql(sql)
    with pytest.raises(UnclassifiedStatementError, match=sql), lock_campaign(campaign.uid):
        execute_sql(sql)
    with pytest.raises(UnclassifiedStatementError, match=sql):
        get_latest_snapshot(campaign.uid).get_or_load("key", execute_sql, sql)


@pytest.mark.parametrize(
    ("loader", "message"),
    [
        (rename_seats, "must not write"),
        (lambda: Bookmark.objects.count(), r"untracked tables \['campaigns_bookmark'\]"),
        (lambda: Seat.objects.filter(holders__is_guest=True).count(), r"\['accounts_user'\]"),
    ],
)
def test_loader_raises_on_write_or_untracked_read(campaign, loader, message):
    with (
        pytest.raises(UncacheableStatementError, match=message),
        lock_campaign(campaign.uid) as context,
    ):
        context.snapshot.get_or_load("key", loader)
