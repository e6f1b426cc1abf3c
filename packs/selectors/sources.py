"""Selectors for the pack that a GM previews or imports, and for the last import."""

from typing import NamedTuple

from campaigns.access import ViewContext, require_found
from campaigns.bounded_cache import MEGABYTE, cache_by_size
from campaigns.language import get_base_language
from packs.models import PackImport, PackUpload
from rulesets.packs.localization import localize_pack
from rulesets.packs.pack import Pack
from rulesets.packs.reader import parse_pack
from rulesets.packs.shipped import get_shipped_packs

# An open preview is rebuilt after each command.
parse_uploaded_pack = cache_by_size(32 * MEGABYTE)(parse_pack)


class PackSource(NamedTuple):
    """`pack` is the key of a shipped pack; if it is empty, `upload` is a `PackUpload` uid."""

    pack: str
    upload: str
    language: str


def get_localized_pack(context: ViewContext, source: PackSource) -> tuple[Pack, str]:
    """Return the pack in one language, and that language: the requested one, or the reader's."""
    if source.pack:
        pack = require_found(get_shipped_packs().get(source.pack))
    else:
        upload = context.query_visible(PackUpload).filter(uid=source.upload).first()
        pack = parse_uploaded_pack(require_found(upload).source)
    language = pack.select_language([source.language, get_base_language()])
    return localize_pack(pack, language), language


def find_last_import(context: ViewContext) -> tuple[str, str] | None:
    """Return the uid and the pack's name of the import that can be undone."""
    return context.query_visible(PackImport).values_list("uid", "name").first()
