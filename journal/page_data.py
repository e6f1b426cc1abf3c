"""A journal page as immutable values."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple


@dataclass(frozen=True)
class JournalPageData:
    pk: int
    uid: str
    title: str
    # Without comments, for every viewer.
    text: str
    # With comments. Empty unless the page has any and the viewer is a GM.
    gm_text: str
    folder: str
    tags: tuple[str, ...]
    aliases: tuple[str, ...]
    author_seat_uid: str
    audience: str
    is_deleted: bool
    # The uid of the viewer's latest version, the name of the seat that saved it, and when.
    version_uid: str
    editor_name: str
    edited_at: datetime

    @property
    def metadata_fields(self) -> dict[str, str]:
        """The values of the fields of `DescribePageForm`."""
        aliases = "\n".join(self.aliases)
        return {"folder": self.folder, "tags": ", ".join(self.tags), "aliases": aliases}


class PageEntry(NamedTuple):
    """A page without its text."""

    pk: int
    uid: str
    title: str
    folder: str
    tags: tuple[str, ...]
    aliases: tuple[str, ...]
    author_seat_uid: str
    audience: str
    updated_at: datetime
    is_deleted: bool
