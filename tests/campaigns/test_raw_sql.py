import pytest
from django.db import IntegrityError

from campaigns.raw_sql import execute_sql
from campaigns.transactions import lock_campaign
from campaigns.write_tracking import UntrackedWriteError

RENAME_SQL = 'UPDATE "campaigns_seat" SET "name" = %s'


def test_execute_sql_converts_placeholders_and_escaped_percent_signs(db):
    assert execute_sql("SELECT %s || '%%s 100%%'", ["%s?"]) == [("%s?%s 100%",)]


def test_execute_sql_rejects_write_outside_command(campaign):
    with pytest.raises(UntrackedWriteError):
        execute_sql(RENAME_SQL, ["Gudrun"])


def test_execute_sql_raises_django_exception(campaign):
    with pytest.raises(IntegrityError), lock_campaign(campaign.uid):
        execute_sql(RENAME_SQL, [None])
