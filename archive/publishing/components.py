"""Components of the GM's publishing page."""

from dataclasses import dataclass

from accounts.links import build_public_url
from archive.choices import PublishedItemKind
from archive.chronicle.selectors.table_of_contents import parse_non_negative_int
from archive.publishing.selectors.items import PublishableItem, get_publishable_page
from archive.selectors import find_public_token
from campaigns.access import ViewContext, require_gm
from campaigns.components.base import Component, Slot, build_slot
from campaigns.components.registry import register_page


@dataclass(frozen=True)
class PublishableItemList(Component):
    template = "archive/publishing/page.html#item_list"
    kind: str
    items: tuple[PublishableItem, ...]
    published_count: int
    page_index: int
    has_more: bool


@dataclass(frozen=True)
class PublishingPage(Component):
    template = "archive/publishing/page.html#page"
    public_link: str
    item_lists: Slot


@register_page("publishing")
def build_publishing_page(context: ViewContext) -> PublishingPage:
    require_gm(context)
    item_lists = (_build_item_list(context, kind) for kind in PublishedItemKind.values)
    token = find_public_token(context)
    public_link = build_public_url("public", token) if token else ""
    return PublishingPage("publishing", public_link, build_slot("shelves", item_lists))


def _build_item_list(context: ViewContext, kind: str) -> PublishableItemList:
    page_index = parse_non_negative_int(context.get_param(kind))
    page = get_publishable_page(context, kind, page_index)
    return PublishableItemList(
        f"shelf-{kind}", kind, page.items, page.published_count, page_index, page.has_more
    )
