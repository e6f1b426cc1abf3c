"""Link resolvers: map the links and images in user text to URLs for each output format."""

from functools import cached_property
from urllib.parse import urldefrag

from django.urls import reverse
from django.utils.safestring import SafeString

from archive.chronicle.selectors.images import ImageFile, find_visible_image
from archive.chronicle.selectors.permalinks import get_opening_description, get_opening_entry_uids
from campaigns import markdown
from campaigns.access import ViewContext
from campaigns.bounded_cache import MEGABYTE, cache_by_size
from campaigns.text_jobs import run_text_job
from journal.choices import LinkTargetKind
from journal.maps.rendering import insert_maps
from journal.maps.selectors import list_page_pins
from journal.selectors.embeds import resolve_embeds
from journal.selectors.link_targets import resolve_link_name
from journal.selectors.pages import get_journal_page
from journal.selectors.target_index import LinkTarget

MAX_CACHED_TEXT_LENGTH = 2000


@cache_by_size(4 * MEGABYTE)
def _render_linkless_markdown(text: str) -> SafeString:
    """Render `text`, which has no link or image. Cached, as each post invalidates public pages."""
    return markdown.render_with_resolvers(text, link=lambda _name: None, image=lambda _uid: None)


def _build_scene_id_prefix(entry_uid: str) -> str:
    """A scene that is opened again repeats its headings, so the ids name the opening."""
    return f"{markdown.HEADING_ID_PREFIX}e-{entry_uid}-"


class LinkResolver:
    """Resolves to the campaign's own pages, whose views each check authorization."""

    on_site = True
    # Whether resolution cards include their intentions, stakes and Frame Factors.
    shows_framing = False
    # False for an output that renders each text once.
    caches_html = True

    def __init__(self, campaign_uid: str) -> None:
        self.campaign_uid = campaign_uid

    def render_markdown(self, text: str) -> SafeString:
        if self.caches_html and "[" not in text and len(text) < MAX_CACHED_TEXT_LENGTH:
            return _render_linkless_markdown(text)
        return markdown.render_with_resolvers(
            text, link=self.resolve_link, image=self.resolve_image
        )

    def render_scene_description(self, entry_uid: str, text: str) -> SafeString:
        """`entry_uid` is that of the story entry that opens the scene."""
        return self.render_markdown(text)

    def resolve_link(self, name: str) -> str | None:
        return markdown.build_wiki_link_url(self.campaign_uid, name)

    def resolve_image(self, uid: str) -> str | None:
        return reverse("image", args=[self.campaign_uid, uid])

    def get_chapter_url(self, uid: str) -> str:
        return reverse("chronicle_session", args=[self.campaign_uid, uid])


class StandaloneLinkResolver(LinkResolver):
    """Base for outputs read without a seat. It checks the visibility of each link and image."""

    on_site = False

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context.snapshot.uid)
        self.context = context
        # The images resolved so far, by uid.
        self.used_images: dict[str, ImageFile] = {}
        self._headings_by_target: dict[LinkTarget, dict[str, str]] = {}

    @cached_property
    def opening_entry_uids(self) -> dict[str, str]:
        return get_opening_entry_uids(self.context)

    def render_page_text(self, page_uid: str, text: str) -> SafeString:
        embeds = resolve_embeds(self.context, text, page_uid, self.includes_page)
        html = self.render_page_markdown(text, self.get_heading_id_prefix(page_uid), embeds)
        pins = list_page_pins(self.context, page_uid)
        image_uids_by_url = {self.get_image_url(pin.image_uid): pin.image_uid for pin in pins}
        return insert_maps(
            html,
            pins,
            image_uids_by_url,
            lambda target: self.get_target_url(target.kind, target.uid),
        )

    def render_page_markdown(
        self, text: str, heading_id_prefix: str, embeds: tuple[markdown.Embed, ...]
    ) -> SafeString:
        return markdown.render_with_resolvers(
            text,
            link=self.resolve_link,
            image=self.resolve_image,
            heading_id_prefix=heading_id_prefix,
            embeds=embeds,
        )

    def render_scene_description(self, entry_uid: str, text: str) -> SafeString:
        return markdown.render_with_resolvers(
            text,
            link=self.resolve_link,
            image=self.resolve_image,
            heading_id_prefix=_build_scene_id_prefix(entry_uid),
        )

    def includes_page(self, page_uid: str) -> bool:
        return bool(self.get_target_url(LinkTargetKind.PAGE, page_uid))

    def resolve_link(self, name: str) -> str | None:
        targets, heading = resolve_link_name(self.context, name)
        for target in targets:
            if url := self.get_target_url(target.kind, target.uid):
                if heading and target.kind != LinkTargetKind.CHARACTER:
                    return self._resolve_heading(url, target, heading)
                return url
        return None

    def _resolve_heading(self, target_url: str, target: LinkTarget, heading: str) -> str:
        """Return the URL of `heading`, or `target_url` if `target` has no such heading."""
        if target not in self._headings_by_target:
            if target.kind == LinkTargetKind.PAGE:
                text = get_journal_page(self.context, target.uid).text
            else:
                text = self.get_scene_description(target.uid)
            self._headings_by_target[target] = run_text_job(markdown.extract_headings, text)
        slug = markdown.compute_slug(heading)
        if heading_text := self._headings_by_target[target].get(slug):
            return self.get_heading_url(target_url, target, slug, heading_text)
        return target_url

    def get_scene_description(self, scene_uid: str) -> str:
        """Return the description that this output shows at the scene's URL."""
        return get_opening_description(self.context, self.opening_entry_uids[scene_uid])

    def get_heading_id_prefix(self, page_uid: str) -> str:
        return markdown.HEADING_ID_PREFIX

    def get_heading_url(self, target_url: str, target: LinkTarget, slug: str, text: str) -> str:
        if target.kind == LinkTargetKind.PAGE:
            id_prefix = self.get_heading_id_prefix(target.uid)
        else:
            id_prefix = _build_scene_id_prefix(self.opening_entry_uids[target.uid])
        return urldefrag(target_url).url + markdown.build_heading_fragment(slug, id_prefix)

    def resolve_image(self, uid: str) -> str | None:
        if uid not in self.used_images:
            image = find_visible_image(self.context, uid)
            if not image:
                return None
            self.used_images[uid] = image
        return self.get_image_url(uid)

    def get_target_url(self, kind: LinkTargetKind, uid: str) -> str | None:
        """Return the target's URL, or None if this output does not include it."""
        raise NotImplementedError

    def get_image_url(self, uid: str) -> str:
        raise NotImplementedError
