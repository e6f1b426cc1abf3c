"""Reads and writes a campaign's revision in raw SQL, since every command and page needs it."""

import json
from typing import NamedTuple

from django.db import connection
from django.http import Http404

from campaigns.raw_sql import execute_sql
from campaigns.write_tracking import allow_untracked_writes

_SELECT_SQL = 'SELECT id, revision, written FROM "campaigns_campaign" WHERE uid = %s'
_UPDATE_SQL = 'UPDATE "campaigns_campaign" SET revision = %s, written = %s WHERE id = %s'


class RevisionState(NamedTuple):
    campaign_id: int
    revision: int
    # The last revision that wrote to each table.
    table_revisions: dict[str, int]


def read_revision(campaign_uid: str, *, lock: bool = False) -> RevisionState:
    # SQLite locks at BEGIN. NO KEY allows concurrent writes of rows that reference the campaign.
    lock_clause = " FOR NO KEY UPDATE" if lock and connection.features.has_select_for_update else ""
    for campaign_id, revision, written in execute_sql(_SELECT_SQL + lock_clause, [campaign_uid]):
        return RevisionState(campaign_id, revision, json.loads(written))
    raise Http404


def write_revision(campaign_id: int, revision: int, table_revisions: dict[str, int]) -> None:
    # Tracking this write would make every command invalidate the loaders that read `Campaign`.
    with allow_untracked_writes():
        execute_sql(_UPDATE_SQL, [revision, json.dumps(table_revisions), campaign_id])
