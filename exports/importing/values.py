"""What a reader returns for one file. Readers run in a worker process and use no database.

Text is Markdown, in which a link or an image names another file of the import by a relative path.
The importer resolves those paths, and truncates titles and names to their limits.
"""

from dataclasses import dataclass
from datetime import datetime


class UnreadableFileError(Exception):
    """The file is skipped. The only argument is the translated reason, which the report shows."""


@dataclass(frozen=True)
class EmbeddedImage:
    """An image stored inside a document, whose text refers to it as `![alt](name)`."""

    name: str
    data: bytes


@dataclass(frozen=True)
class Document:
    """Becomes a page, a sheet or a past session, as the GM chooses."""

    text: str
    # If empty, the file's name is used.
    title: str = ""
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    images: tuple[EmbeddedImage, ...] = ()
    # The rest of its front matter, as (key, value).
    properties: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Author:
    """Becomes an unclaimed seat. `key` identifies the author across files and imports."""

    key: str
    name: str


@dataclass(frozen=True)
class Post:
    # Unique within its source, and stable across exports of it.
    key: str
    author: Author
    text: str
    # Both are timezone-aware.
    created_at: datetime
    edited_at: datetime | None = None
    # The `key` of the post that this one answers.
    reply_to_key: str = ""


@dataclass(frozen=True)
class PastSession:
    title: str
    # At least one, in chronological order.
    posts: tuple[Post, ...]
