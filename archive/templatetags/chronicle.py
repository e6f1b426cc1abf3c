"""Template filters that render user text, images and resolution cards through a `LinkResolver`."""

from django import template
from django.utils.http import urlencode
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from archive.chronicle.link_resolvers import LinkResolver, StandaloneLinkResolver
from archive.chronicle.selectors.filters import EntryFilter
from archive.chronicle.selectors.resolution_cards import ResolutionCard
from campaigns import markdown
from campaigns.bounded_cache import MEGABYTE, cache_by_size
from journal.timeline.selectors import get_world_date
from realtime.compiler import render_template

register = template.Library()


@register.filter
def render_prose(text: str, resolver: LinkResolver) -> SafeString:
    return resolver.render_markdown(text)


@register.simple_tag
def render_page_text(resolver: StandaloneLinkResolver, page_uid: str, text: str) -> SafeString:
    return resolver.render_page_text(page_uid, text)


@register.simple_tag
def render_scene_description(resolver: LinkResolver, entry_uid: str, text: str) -> SafeString:
    return resolver.render_scene_description(entry_uid, text)


@register.filter
def get_page_date(page_uid: str, resolver: StandaloneLinkResolver) -> str:
    return get_world_date(resolver.context, page_uid)


@register.filter
def render_wording(text: str, resolver: LinkResolver) -> SafeString:
    return markdown.render_wiki_links(text, resolver.resolve_link)


@register.filter
def get_image_url(uid: str, resolver: LinkResolver) -> str:
    """Return the image's URL, or "" if it does not exist or the reader cannot view it."""
    return (uid and resolver.resolve_image(uid)) or ""


@register.filter
def render_resolution_card(card: ResolutionCard, resolver: LinkResolver) -> SafeString:
    render = _render_card_cached if resolver.caches_html else _render_card
    return render(
        card, resolver.campaign_uid, resolver.on_site, resolver.shows_framing, get_language()
    )


def _render_card(
    card: ResolutionCard,
    campaign_uid: str,
    on_site: bool,
    shows_framing: bool,
    language: str | None,
) -> SafeString:
    """`language` is the active one. It is an argument so that the cache's key includes it."""
    template_context = {
        "card": card,
        "campaign": campaign_uid,
        "resolver": {"on_site": on_site},
        "shows_framing": shows_framing,
    }
    return render_template("archive/chronicle/card.html#card", template_context)


# Cached separately, because each post invalidates a session's pages but not their cards.
_render_card_cached = cache_by_size(8 * MEGABYTE)(_render_card)


@register.simple_tag
def build_chapter_url(
    resolver: LinkResolver,
    chapter_uid: str,
    entry_filter: EntryFilter | None = None,
    start_uid: str = "",
) -> str:
    query = entry_filter.query_params if entry_filter else {}
    if start_uid:
        query["from"] = start_uid
    url = resolver.get_chapter_url(chapter_uid)
    return f"{url}?{urlencode(query)}" if query else url
