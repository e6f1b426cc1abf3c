"""Creates an unclaimed seat for each author of a chat log."""

from collections.abc import Collection

from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.actions.seats import MAX_SEAT_COUNT, build_unique_seat_name
from campaigns.choices import Role
from campaigns.models import Event, Seat
from campaigns.selectors import get_seats
from campaigns.transactions import CommandContext
from exports.choices import ItemKind
from exports.import_report import Outcome, Report
from exports.importing.note_scanning import format_line
from exports.importing.storing.batches import RunWriter
from exports.importing.storing.deletion import list_referenced_uids
from exports.importing.values import Author
from exports.models import ImportedItem

MAX_SEAT_NAME_LENGTH = 60
# Further authors get removed seats, which leaves room for the people who will join.
MAX_ACTIVE_SEAT_COUNT = MAX_SEAT_COUNT // 2


class SeatStore:
    def __init__(self, writer: RunWriter, report: Report) -> None:
        self._writer = writer
        self._report = report
        seats = Seat.objects.filter(campaign=writer.run.campaign_id)
        seat_ids = dict(seats.values_list("uid", "pk"))
        # By `Author.key`.
        self.seat_ids = {
            source: seat_ids[item.target]
            for source, item in writer.load_latest_items(ItemKind.SEAT).items()
            if item.target in seat_ids
        }

    def store_seats(self, authors: Collection[Author]) -> None:
        new_authors = {author.key: author for author in authors if author.key not in self.seat_ids}
        self._writer.write_values(new_authors.values(), self._create_seat)

    def _create_seat(self, context: CommandContext, author: Author) -> None:
        name = format_line(author.name, MAX_SEAT_NAME_LENGTH) or _("Someone")
        is_full = len(get_seats(context.snapshot)) >= MAX_ACTIVE_SEAT_COUNT
        seat = context.create_row(
            Seat,
            name=build_unique_seat_name(context, name),
            role=Role.PLAYER,
            removed_at=timezone.now() if is_full else None,
        )
        self.seat_ids[author.key] = seat.pk
        self._writer.record_item(
            context, ItemKind.SEAT, source=author.key, target=seat.uid, is_new=True
        )
        self._report.count_outcome(Outcome.SEAT)


def revert_seat(context: CommandContext, item: ImportedItem) -> bool:
    """Return False if someone took the seat, or if posts of its own remain."""
    if not (seat := context.get_queryset(Seat).filter(uid=item.target).first()):
        return True
    if seat.holders.exists() or seat.role == Role.GM:
        return False
    if list_referenced_uids(context, "seats", [seat.uid]):
        return False
    # Each command leaves an event, and may have stored the seat's uid in an audience.
    if context.get_queryset(Event).filter(created_at__gte=seat.created_at).exists():
        context.update_row(Seat, seat.uid, removed_at=seat.removed_at or timezone.now())
    else:
        seat.delete()
    return True
