"""Records of journal pages, chronicle corrections and published items."""

from typing import Annotated, Literal

from django.utils.translation import gettext as _
from pydantic import AfterValidator, Field

from archive.models import Correction, PublishedItem
from campaigns.value_types import Uid
from campaigns.visibility import TABLE
from exports.format.field_types import Audience, LongText, SeatUid, Timestamp, Title, UidReference
from exports.format.record import RecordWithUid
from exports.format.validation_state import ValidationState
from journal import limits
from journal.metadata import Folder, Tags, normalize_aliases
from journal.models import Page, PageImage, PageVersion

_SUBJECT_TABLE_BY_KIND = {"session": "sessions", "sheet": "characters", "page": "pages"}

GmText = Annotated[str, Field(max_length=limits.MAX_GM_TEXT_LENGTH)]
FormerPaths = Annotated[
    list[tuple[LongText, Audience]], Field(max_length=limits.MAX_FORMER_PATH_COUNT)
]
Aliases = Annotated[
    list[Title], Field(max_length=limits.MAX_ALIAS_COUNT), AfterValidator(normalize_aliases)
]


class PageRecord(RecordWithUid):
    """The current state of a journal page. Its latest version has the same title and text."""

    table = "pages"
    orm_model = Page

    title: Title
    text: LongText
    gm_text: GmText = ""
    """The text with its `%%comments%%`, if it has any. Empty in a player's export."""
    folder: Folder = ""
    """Names joined by "/". Empty at the top level."""
    tags: Tags = ()
    aliases: Aliases = []
    former_paths: FormerPaths = []
    """Each earlier "folder/Title", with the page's audience at the time. Empty for a player."""
    author: SeatUid
    audience: Audience
    created_at: Timestamp
    updated_at: Timestamp
    deleted_at: Timestamp | None

    def validate_integrity(self, validation_state: ValidationState) -> None:
        message = _("The page “%(uid)s” has no version for its readers.") % {"uid": self.uid}
        validation_state.expect_marker(("page", self.uid, self.audience), message)


class PageVersionRecord(RecordWithUid):
    """One saved version of a page. Ordered oldest first."""

    table = "page_versions"
    orm_model = PageVersion

    page: Annotated[str, UidReference("pages")]
    title: Title
    text: LongText
    gm_text: GmText = ""
    is_comment_edit: bool = False
    seat: SeatUid
    audience: Audience
    created_at: Timestamp

    def validate_integrity(self, validation_state: ValidationState) -> None:
        validation_state.markers["page", self.page, self.audience] = True


class PageImageRecord(RecordWithUid):
    """An image embedded in a page version, visible to that version's audience."""

    table = "page_images"
    orm_model = PageImage

    version: Annotated[str, UidReference("page_versions")]
    image: Annotated[str, UidReference("images")]
    audience: Audience = TABLE
    """The GMs if only a comment references the image."""


class CorrectionRecord(RecordWithUid):
    """A GM's note attached to a log entry."""

    table = "corrections"
    orm_model = Correction

    event: Annotated[str, UidReference("events")]
    seat: SeatUid
    text: LongText
    created_at: Timestamp


class PublishedItemRecord(RecordWithUid):
    """An item that the GM selected for publishing.

    Nothing is public until a new link is created.
    """

    table = "published"
    orm_model = PublishedItem

    kind: Literal["session", "sheet", "page"]
    subject: Uid

    def validate_integrity(self, validation_state: ValidationState) -> None:
        validation_state.require_uid(get_subject_table(self.kind), self.subject)
        message = _("The id “%(uid)s” is repeated.") % {"uid": self.subject}
        validation_state.add_unique_marker(("published", self.kind, self.subject), message)


def get_subject_table(kind: str) -> str:
    return _SUBJECT_TABLE_BY_KIND[kind]
