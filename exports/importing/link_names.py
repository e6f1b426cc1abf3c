"""Chooses, for each imported page, a name that resolves to it alone on the site."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from campaigns.access import ViewContext
from campaigns.normalization import compute_name_key
from exports.importing.scanned_files import ScannedDocument
from journal.limits import MAX_TITLE_LENGTH
from journal.selectors.link_targets import resolve_link_name


class LinkName(NamedTuple):
    name: str
    # Whether the page needs `name` as an alias.
    is_alias: bool = False


def choose_page_names(
    context: ViewContext,
    pages: Sequence[ScannedDocument],
    folders: Mapping[str, str],
    other_names: Collection[str],
    updated_uids: Collection[str],
) -> dict[str, LinkName]:
    """Return, by path, each page's title, or else `folder/Title`, or else a numbered title.

    `other_names` are those of the imported sheets and sessions. `updated_uids` are the pages that
    earlier imports made of `pages`.
    """

    def is_taken(name: str) -> bool:
        targets, heading = resolve_link_name(context, name)
        return not heading and any(target.uid not in updated_uids for target in targets)

    def build_path_key(page: ScannedDocument) -> tuple[str, str]:
        return compute_name_key(folders[page.path]), compute_name_key(page.title)

    name_counts = Counter(map(compute_name_key, [*other_names, *(page.title for page in pages)]))
    path_counts = Counter(map(build_path_key, pages))
    link_names = {}
    for page in pages:
        path = f"{folders[page.path]}/{page.title}"
        is_path_unique = path_counts[build_path_key(page)] == 1 and len(path) <= MAX_TITLE_LENGTH
        if name_counts[compute_name_key(page.title)] == 1 and not is_taken(page.title):
            link_names[page.path] = LinkName(page.title)
        elif is_path_unique and not is_taken(path):
            link_names[page.path] = LinkName(path)
        else:
            aliases = (f"{page.title[:100].rstrip()} ({number})" for number in count(1))
            alias = next(
                alias
                for alias in aliases
                if not name_counts[compute_name_key(alias)] and not is_taken(alias)
            )
            name_counts[compute_name_key(alias)] += 1
            link_names[page.path] = LinkName(alias, is_alias=True)
    return link_names
