"""The values of the commands that act on many pages."""

from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, TypeAdapter

from campaigns.value_types import Uid
from journal.choices import PageVisibility
from journal.metadata import Folder, Tags


@dataclass(frozen=True)
class PageSelection:
    """The pages in `folder` or its subfolders that have `tag`, narrowed to `page_uids` if set."""

    page_uids: tuple[str, ...] | None = None
    folder: str = ""
    tag: str = ""


class PageChange(BaseModel):
    """The values to give to a page. None leaves one unchanged."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    folder: Folder | None = None
    tags: Tags | None = None
    readers: PageVisibility | None = None


_groups_adapter = TypeAdapter(list[tuple[PageChange, list[Uid]]])


def serialize_changes(uids_by_change: Mapping[PageChange, list[str]]) -> str:
    return _groups_adapter.dump_json(list(uids_by_change.items()), exclude_none=True).decode()


def parse_changes(text: str) -> dict[str, PageChange]:
    """Return the changes by page uid, or raise `pydantic.ValidationError`."""
    return {uid: change for change, uids in _groups_adapter.validate_json(text) for uid in uids}
