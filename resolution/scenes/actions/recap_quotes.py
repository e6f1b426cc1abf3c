"""Records the source of each drafted line that a saved recap keeps."""

from collections import defaultdict
from dataclasses import replace

from django.db.models import Q
from django.utils import translation

from campaigns.access import ViewContext
from campaigns.event_types import EventFlag, list_event_kinds
from campaigns.language import list_language_variants
from campaigns.log.selectors import list_log_entries
from campaigns.models import Event, PlaySession
from campaigns.value_types import Quote, StoredQuote
from campaigns.visibility import TABLE
from campaigns.visibility.quotes import build_quote, parse_quotes, serialize_quote
from resolution.scenes.recap import render_recap_line


def build_recap_quotes(context: ViewContext, session: PlaySession, recap: str) -> list[StoredQuote]:
    """Return the sources of the lines of `recap` that are unedited drafted lines.

    `session` holds the previous recap, whose unchanged lines keep their quotes.
    """
    quotes_by_line = _build_draft_quotes(context, session)
    previous_lines = dict(enumerate(session.recap.split("\n")))
    previous_quotes = defaultdict(list)
    for quote in parse_quotes(vars(session)):
        line = previous_lines.get(int(quote.path.removeprefix("recap.")), "")
        previous_quotes[line.strip()].append(replace(quote, path=""))
    quotes_by_line |= previous_quotes
    return [
        serialize_quote(context.snapshot, replace(quote, path=f"recap.{index}"))
        for index, line in enumerate(recap.split("\n"))
        for quote in dict.fromkeys(quotes_by_line.get(line.strip(), ()))
    ]


def copy_recap_quotes(session: PlaySession) -> list[StoredQuote]:
    """Return the quotes for an Event whose `text` is the recap of `session`."""
    return [
        stored | {"path": stored["path"].replace("recap.", "text.")} for stored in session.quotes
    ]


def _build_draft_quotes(context: ViewContext, session: PlaySession) -> dict[str, list[Quote]]:
    """Cover every line that a draft can have held: in any language, and hidden since or not."""
    events = session.events.filter(
        Q(audience=TABLE) | Q(logged_audience=TABLE), kind__in=list_event_kinds(EventFlag.RECAP)
    )
    rows = {row["uid"]: row for row in events.values("uid", "parent", "quotes")}
    quotes_by_line: dict[str, list[Quote]] = defaultdict(list)
    for entry in list_log_entries(context, events):
        source_refs = [stored["source"] for stored in rows[entry.uid]["quotes"]]
        source_refs.append(f"event:{entry.uid}")
        if not rows[entry.uid]["parent"]:
            source_uids = {kind: getattr(entry, kind) for kind in Event.label.quoted_kinds}
            source_refs += [f"{kind}:{uid}" for kind, uid in source_uids.items() if uid]
        for language in list_language_variants():
            with translation.override(language):
                line = render_recap_line(entry, context.snapshot.uid).strip()
            quotes_by_line[line] += [build_quote(line, source_ref) for source_ref in source_refs]
    return dict(quotes_by_line)
