"""Creates and updates past sessions. A post's uid derives from its key, so none is stored twice."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import batched

from django.db.models import Max
from django.utils.translation import gettext as _

from campaigns.commands import CommandRejectedError
from campaigns.merging.fields import Base, decode_base, encode_base, matches_base
from campaigns.models import Event, PlaySession, generate_uid
from campaigns.models.events import MAX_POST_LENGTH
from campaigns.selectors import find_running_session
from campaigns.transactions import CommandContext
from campaigns.visibility import GMS, NOBODY, TABLE
from chat.actions.post_images import update_post_images
from chat.events import POST_NARRATION
from chat.models import PostImage
from exports.choices import ItemKind
from exports.import_report import Outcome, Reason, Report
from exports.importing.paths import derive_uid
from exports.importing.storing.batches import RunWriter
from exports.importing.storing.deletion import (
    delete_rows,
    delete_search_entries,
    list_referenced_uids,
)
from exports.importing.storing.merging import merge_import
from exports.models import ImportedItem
from journal.limits import MAX_PAGE_LENGTH

POSTS_PER_ITEM = 25
SESSION_FIELDS = ("title", "backstage")


@dataclass(frozen=True)
class ImportedPost:
    key: str
    seat_id: int
    text: str
    created_at: datetime
    edited_at: datetime | None = None
    reply_to_key: str = ""

    @property
    def uid(self) -> str:
        return derive_uid(self.key.encode())


@dataclass(frozen=True)
class ImportedSession:
    path: str
    title: str
    backstage: str
    posts: Sequence[ImportedPost]


class SessionStore:
    def __init__(self, writer: RunWriter, report: Report) -> None:
        self._writer = writer
        self._report = report
        self._post_bases: dict[str, Base] = {}
        self._session_uids_by_post: dict[str, str] = {}
        for item in writer.load_items(ItemKind.POSTS):
            bases = decode_base(item.base)
            self._post_bases |= bases
            self._session_uids_by_post |= dict.fromkeys(bases, item.target)
        self._session_items = {item.target: item for item in writer.load_items(ItemKind.SESSION)}

    def is_imported_post(self, key: str) -> bool:
        return derive_uid(key.encode()) in self._post_bases

    def store_session(self, session: ImportedSession) -> None:
        known_uids = (self._session_uids_by_post.get(post.uid) for post in session.posts)
        session_uid = next(filter(None, known_uids), "")
        changed_posts = [
            post
            for post in session.posts
            if not matches_base(self._post_bases.get(post.uid, ()), post.text)
        ]
        with self._writer.open_transaction() as context:
            if row := context.get_queryset(PlaySession).filter(uid=session_uid).first():
                is_changed = self._update_session(context, row, session) or changed_posts
                self._report.count_outcome(Outcome.UPDATED if is_changed else Outcome.UNCHANGED)
            else:
                row = self._create_session(context, session)
                self._report.count_outcome(Outcome.SESSION)
        batches = batched(changed_posts, POSTS_PER_ITEM, strict=False)
        self._writer.write_values(batches, partial(self._store_posts, row.uid, session.path))

    def _create_session(self, context: CommandContext, session: ImportedSession) -> PlaySession:
        sessions = context.get_queryset(PlaySession)
        require_no_running_session(context)
        latest = sessions.aggregate(
            number=Max("number", default=0), revision=Max("ended_revision", default=1)
        )
        values = {name: getattr(session, name) for name in SESSION_FIELDS}
        row = context.create_row(
            PlaySession,
            number=latest["number"] + 1,
            audience=GMS,
            is_imported=True,
            started_at=session.posts[0].created_at,
            ended_at=session.posts[-1].created_at,
            # No sheet changed in it.
            ended_revision=latest["revision"],
            **values,
        )
        self._record_session(context, row.uid, session, is_new=True)
        return row

    def _update_session(
        self, context: CommandContext, row: PlaySession, session: ImportedSession
    ) -> bool:
        """Return whether its own fields changed."""
        item = self._session_items.get(row.uid)
        current = {name: getattr(row, name) for name in SESSION_FIELDS}
        imported = {name: getattr(session, name) for name in SESSION_FIELDS}
        bases = decode_base(item.base) if item else {}
        merge = merge_import(bases, current, imported, ["backstage"], MAX_PAGE_LENGTH)
        if merge.conflicts:
            self._report.add_finding(Reason.CONFLICT, session.path)
        if merge.changes:
            context.update_row(PlaySession, row.uid, **merge.changes)
            previous = {name: current[name] for name in merge.changes}
            self._record_session(context, row.uid, session, is_new=False, previous=previous)
        return bool(merge.changes)

    def _record_session(
        self, context: CommandContext, uid: str, session: ImportedSession, **fields: object
    ) -> None:
        base = encode_base(**{name: getattr(session, name) for name in SESSION_FIELDS})
        self._writer.record_item(
            context, ItemKind.SESSION, source=session.path, target=uid, base=base, **fields
        )

    def _store_posts(
        self, session_uid: str, path: str, context: CommandContext, posts: Sequence[ImportedPost]
    ) -> None:
        session = context.require_row(PlaySession, session_uid)
        texts = {post.uid: post.text for post in posts}
        events = {event.uid: event for event in context.get_queryset(Event).filter(uid__in=texts)}
        current = {uid: event.text for uid, event in events.items()}
        editable_uids = [uid for uid, event in events.items() if not event.params.get("retracted")]
        imported = {uid: texts[uid] for uid in editable_uids}
        merge = merge_import(self._post_bases, current, imported, editable_uids, MAX_POST_LENGTH)
        if merge.conflicts:
            self._report.add_finding(Reason.CONFLICT, path)
        for uid, text in merge.changes.items():
            _set_post_text(context, events[uid], text)
        for post in posts:
            if post.uid not in events:
                events[post.uid] = _create_post(context, session, post)
        base = encode_base(**texts)
        self._writer.record_item(
            context,
            ItemKind.POSTS,
            source=path,
            target=session_uid,
            is_new=not current,
            base=base,
            previous=current,
        )
        # Another log of the same import can repeat these posts.
        self._post_bases |= decode_base(base)
        self._session_uids_by_post |= dict.fromkeys(texts, session_uid)


def require_no_running_session(context: CommandContext) -> None:
    """The session under way must keep the highest number."""
    if find_running_session(context.snapshot):
        raise CommandRejectedError(_("End the session under way before importing past sessions."))


def revert_session(context: CommandContext, item: ImportedItem) -> bool:
    """Return False if the session was edited or used since, and is therefore kept."""
    sessions = context.get_queryset(PlaySession).filter(is_imported=True)
    if not (row := sessions.filter(uid=item.target).first()):
        return True
    bases = decode_base(item.base)
    names = [name for name in SESSION_FIELDS if item.is_new or name in item.previous]
    if not all(matches_base(bases.get(name, ()), getattr(row, name)) for name in names):
        return False
    if not item.is_new:
        context.update_row(PlaySession, row.uid, **{name: item.previous[name] for name in names})
    elif row.recap or list_referenced_uids(context, "sessions", [row.uid]):
        return False
    else:
        delete_rows(context, PlaySession, [row.pk])
    return True


def revert_posts(context: CommandContext, item: ImportedItem) -> bool:
    """Return False if any post was edited or corrected since, and is therefore kept."""
    bases = decode_base(item.base)
    posts = context.get_queryset(Event).filter(session__is_imported=True, uid__in=bases)
    referenced_uids = list_referenced_uids(context, "events", bases, ["post_images"])
    new_post_ids, kept_uids = [], []
    for post in posts.order_by("pk"):
        if post.text == item.previous.get(post.uid):
            continue
        if not matches_base(bases[post.uid], post.text) or post.uid in referenced_uids:
            kept_uids.append(post.uid)
        elif post.uid in item.previous:
            _set_post_text(context, post, item.previous[post.uid])
        else:
            new_post_ids.append(post.pk)
    _delete_posts(context, new_post_ids)
    # The item stays as the base of the kept posts only.
    kept_base = "&".join(f"{uid}={''.join(bases[uid])}" for uid in kept_uids)
    context.update_row(ImportedItem, item.uid, base=kept_base)
    return not kept_uids


def _create_post(context: CommandContext, session: PlaySession, post: ImportedPost) -> Event:
    reply = {"reply_to": derive_uid(post.reply_to_key.encode())} if post.reply_to_key else {}
    event = context.create_row(
        Event,
        uid=post.uid,
        kind=POST_NARRATION.kind,
        seat_id=post.seat_id,
        session_id=session.pk,
        audience=session.audience,
        shown_to=TABLE,
        text=post.text,
        params=reply,
        created_at=post.created_at,
        edited_at=post.edited_at,
        revision=context.revision,
        touched=context.revision,
    )
    update_post_images(context, event, "", post.text)
    return event


def _set_post_text(context: CommandContext, post: Event, text: str) -> None:
    update_post_images(context, post, post.text, text)
    context.update_event(post.uid, text=text)


def _delete_posts(context: CommandContext, post_ids: Sequence[int]) -> None:
    """Open logs detect a change only by a touched row, so one row stays, blank and hidden."""
    if not post_ids:
        return
    first_id, *other_ids = post_ids
    delete_rows(context, Event, other_ids)
    delete_search_entries(Event, [first_id])
    PostImage.objects.filter(event=first_id).delete()
    Event.objects.filter(pk=first_id).update(
        uid=generate_uid(),
        kind="import.undo",
        audience=NOBODY,
        seat=None,
        session=None,
        text="",
        params={},
        touched=context.revision,
    )
