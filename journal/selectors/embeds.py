"""Resolution of `![[Page]]` and `![[Page#Heading]]` embeds for one viewer."""

from collections.abc import Callable

from campaigns import markdown
from campaigns.access import ViewContext
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.markdown import Embed
from campaigns.text_jobs import run_text_job
from campaigns.visibility import Viewer
from journal.choices import LinkTargetKind
from journal.limits import MAX_PAGE_LENGTH
from journal.selectors.link_targets import resolve_link_name
from journal.selectors.pages import get_journal_page

# The limits of one page, with its nested embeds. An embed beyond them is rendered as a link.
MAX_EMBED_DEPTH = 3
MAX_EMBED_COUNT = 30
MAX_EMBEDDED_LENGTH = MAX_PAGE_LENGTH

# (page uid, heading slug). The slug is empty for the whole page.
SectionKey = tuple[str, str]


def resolve_embeds(
    context: ViewContext,
    text: str,
    page_uid: str = "",
    is_included: Callable[[str], bool] = lambda _uid: True,
) -> tuple[Embed, ...]:
    """Return the embeds in `text`, the text of `page_uid`. `is_included` filters pages by uid."""
    return _EmbedResolver(context, is_included).resolve_text(text, ((page_uid, ""),))


@cache_by_revision
def get_page_embeds(snapshot: Snapshot, viewer: Viewer, page_uid: str) -> tuple[Embed, ...]:
    context = ViewContext(snapshot, viewer)
    return resolve_embeds(context, get_journal_page(context, page_uid).text, page_uid)


class _EmbedResolver:
    """Only what the viewer can view counts towards the limits, so they disclose nothing."""

    def __init__(self, context: ViewContext, is_included: Callable[[str], bool]) -> None:
        self.context = context
        self.is_included = is_included
        self.remaining_count = MAX_EMBED_COUNT
        self.remaining_length = MAX_EMBEDDED_LENGTH
        # A section costs a parse of its whole page, so this bounds the time.
        self.remaining_parsed_length = 3 * MAX_EMBEDDED_LENGTH

    def resolve_text(self, text: str, ancestors: tuple[SectionKey, ...]) -> tuple[Embed, ...]:
        if len(ancestors) > MAX_EMBED_DEPTH or "![[" not in text:
            return ()
        embeds = []
        for name in run_text_job(markdown.extract_embed_names, text):
            if not self.remaining_count:
                break
            self.remaining_count -= 1
            if embed := self._resolve_name(name, ancestors):
                embeds.append(embed)
        return tuple(embeds)

    def _resolve_name(self, name: str, ancestors: tuple[SectionKey, ...]) -> Embed | None:
        targets, heading = resolve_link_name(self.context, name)
        pages = [target for target in targets if target.kind == LinkTargetKind.PAGE]
        if len(pages) != 1 or not self.is_included(pages[0].uid):
            return None
        page = pages[0]
        key = (page.uid, markdown.compute_slug(heading) if heading else "")
        text = None if key in ancestors else self._load_section(*key)
        if text is None or len(text) > self.remaining_length:
            return None
        self.remaining_length -= len(text)
        nested_embeds = self.resolve_text(text, (*ancestors, key))
        return Embed(name, page.name, text, page.is_secret, nested_embeds)

    def _load_section(self, page_uid: str, slug: str) -> str | None:
        text = get_journal_page(self.context, page_uid).text
        if not slug:
            return text
        self.remaining_parsed_length -= len(text)
        if self.remaining_parsed_length < 0:
            return None
        return run_text_job(markdown.extract_section, text, slug)
