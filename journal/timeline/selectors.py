from dataclasses import dataclass

from django.utils.translation import gettext as _

from campaigns.access import ViewContext, require_found
from campaigns.models import PlaySession
from campaigns.sorting import compute_sort_key
from journal.selectors.pages import get_journal_page
from journal.selectors.target_index import get_page_index
from journal.timeline.loaders import StoredDate, get_dates_by_subject
from journal.timeline.sort_keys import compute_date_order


@dataclass(frozen=True)
class TimelineEntry:
    """A page or a session, with its date."""

    uid: str
    date: str
    sort_key: str
    title: str
    # None for a page.
    session_number: int | None = None
    is_secret: bool = False

    @property
    def kind_label(self) -> str:
        if self.session_number is None:
            return _("Journal")
        return _("Session %(number)d") % {"number": self.session_number}

    @property
    def name(self) -> str:
        return self.title or self.kind_label

    @property
    def order(self) -> tuple[int, ...] | None:
        return compute_date_order(self.date, self.sort_key)


def find_timeline_entry(context: ViewContext, subject_uid: str) -> TimelineEntry | None:
    """Return None if the page or session has no date, or if the viewer cannot view it."""
    date = get_dates_by_subject(context.snapshot).get(subject_uid)
    return _build_entry(context, subject_uid, date) if date else None


def get_world_date(context: ViewContext, subject_uid: str) -> str:
    entry = find_timeline_entry(context, subject_uid)
    return entry.date if entry else ""


def list_timeline_entries(context: ViewContext) -> tuple[TimelineEntry, ...]:
    """Return the visible entries in order. Those without a position are last."""
    dates = get_dates_by_subject(context.snapshot)
    entries = [entry for uid, date in dates.items() if (entry := _build_entry(context, uid, date))]
    entries.sort(key=lambda entry: (entry.session_number or 0, compute_sort_key(entry.title)))
    entries.sort(key=lambda entry: (entry.order is None, entry.order or ()))
    return tuple(entries)


def get_subject_columns(context: ViewContext, page_uid: str, session_uid: str) -> dict[str, int]:
    """Return the foreign key of a date of `page_uid` or else of `session_uid`, if it is visible."""
    if page_uid:
        return {"page_id": get_journal_page(context, page_uid).pk}
    session = require_found(context.query_visible(PlaySession).filter(uid=session_uid).first())
    return {"session_id": session.pk}


def _build_entry(context: ViewContext, uid: str, date: StoredDate) -> TimelineEntry | None:
    if date.session_number is not None:
        title = date.session_title or ""
        return TimelineEntry(uid, date.text, date.sort_key, title, date.session_number)
    page = get_page_index(context.snapshot, context.viewer).by_uid.get(uid)
    if page is None:
        return None
    return TimelineEntry(uid, date.text, date.sort_key, page.name, is_secret=page.is_secret)
