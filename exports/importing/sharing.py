"""Shows an import's new pages, sheets or sessions to the table, or hides them again."""

from collections.abc import Sequence
from itertools import batched

from campaigns.commands import GM, authorize_seat
from campaigns.models import Event, PlaySession
from campaigns.transactions import CommandContext, lock_campaign
from campaigns.visibility import GMS, TABLE
from exports.choices import ItemKind
from exports.progress import ProgressCallback, ignore_progress
from exports.selectors.imports import query_created_targets
from exports.throttling import WriteThrottle
from journal import saving
from sheets.actions import consequences

# How many targets one transaction changes.
BATCH_SIZES = {ItemKind.PAGE: 25, ItemKind.SHEET: 3, ItemKind.SESSION: 1}


def set_run_audience(
    campaign_uid: str,
    seat_uid: str,
    run_uid: str,
    kind: ItemKind,
    is_shared: bool,
    on_progress: ProgressCallback = ignore_progress,
) -> None:
    audience = TABLE if is_shared else GMS
    with lock_campaign(campaign_uid, seat_uid) as context:
        authorize_seat(context, GM)
        targets = query_created_targets(context, run_uid, kind)
        changed_targets = (
            targets.exclude(audience=TABLE) if is_shared else targets.filter(audience=TABLE)
        )
        uids = list(changed_targets.values_list("uid", flat=True))
    throttle = WriteThrottle()
    batches = list(batched(uids, BATCH_SIZES[kind], strict=False))
    for index, batch in enumerate(batches):
        on_progress(index / len(batches))
        with throttle.open_transaction(), lock_campaign(campaign_uid, seat_uid) as context:
            _set_audience(context, kind, batch, audience)


def _set_audience(
    context: CommandContext, kind: ItemKind, uids: Sequence[str], audience: str
) -> None:
    if kind == ItemKind.PAGE:
        saving.set_page_audience(context, uids, audience)
    elif kind == ItemKind.SHEET:
        change = consequences.show_character if audience == TABLE else consequences.hide_character
        for uid in uids:
            change(context, uid)
    else:
        sessions = context.get_queryset(PlaySession).filter(uid__in=uids, is_imported=True)
        posts = Event.objects.filter(session__in=sessions.values("pk"))
        posts.update(audience=audience, touched=context.revision)
        sessions.update(audience=audience)
