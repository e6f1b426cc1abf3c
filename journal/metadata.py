"""The stored form of a page's folder, tags and aliases."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator, Field

from journal import limits


def normalize_folder(path: str) -> str:
    """Return `path` as names joined by "/". The empty path is the top level."""
    names = (" ".join(name.split()) for name in path.split("/"))
    return "/".join(name for name in names if name not in ("", ".", ".."))


def normalize_tags(tags: Iterable[str]) -> list[str]:
    """A tag is lowercase, without a leading "#" and without commas, which separate tags."""
    names = (name for tag in tags for name in tag.lower().split(","))
    return normalize_aliases(name.lstrip("# \t") for name in names)


def normalize_aliases(aliases: Iterable[str]) -> list[str]:
    names = (" ".join(alias.split()) for alias in aliases)
    return list(dict.fromkeys(filter(None, names)))


def is_within_folder(path: str, folder: str) -> bool:
    """Return whether `path` is `folder` or one of its subfolders."""
    return not folder or path == folder or path.startswith(f"{folder}/")


def list_folder_ancestry(folder: str) -> list[str]:
    """Return "a" and "a/b" for "a/b"."""
    names = folder.split("/") if folder else []
    return ["/".join(names[: index + 1]) for index in range(len(names))]


def get_folder_name(folder: str) -> str:
    return folder.rpartition("/")[2]


# PostgreSQL rejects NUL.
_StorableText = Annotated[str, Field(pattern=r"^[^\x00]*$")]
Folder = Annotated[
    _StorableText, Field(max_length=limits.MAX_FOLDER_LENGTH), AfterValidator(normalize_folder)
]
Tags = Annotated[
    tuple[Annotated[_StorableText, Field(max_length=limits.MAX_TAG_LENGTH)], ...],
    Field(max_length=limits.MAX_TAG_COUNT),
    AfterValidator(lambda tags: tuple(normalize_tags(tags))),
]


def append_former_path(
    former_paths: list[list[str]], folder: str, title: str, audience: str
) -> list[list[str]]:
    """Return the `former_paths` of a page that leaves `folder`, so that its links still resolve."""
    former_path = [f"{folder}/{title}", audience]
    if not folder or former_path in former_paths:
        return former_paths
    return [*former_paths, former_path][-limits.MAX_FORMER_PATH_COUNT :]
