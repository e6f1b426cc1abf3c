"""Renders a page's text and diffs. Each takes seconds at the size limit, so it is a text job."""

from typing import NamedTuple

from django.utils.safestring import SafeString
from django.utils.translation import get_language

from campaigns import markdown
from campaigns.text_jobs import run_text_job
from journal.choices import PageVisibility
from journal.diff import diff_texts
from journal.maps.selectors import Pin
from realtime.compiler import render_template

# A shorter page, or one with fewer headings, has no table of contents.
MIN_OUTLINED_TEXT_LENGTH = 1500
MIN_HEADING_COUNT = 3
MAX_OUTLINE_DEPTH = 3


class PageBody(NamedTuple):
    """The variables of `journal/page.html#body`."""

    campaign: str
    uid: str
    text: str
    # Empty unless the page has comments and the viewer is a GM.
    gm_text: str
    embeds: tuple[markdown.Embed, ...]
    pins: tuple[Pin, ...]
    readers: PageVisibility
    can_edit: bool
    heading_id_prefix: str = markdown.HEADING_ID_PREFIX


class ContentsLink(NamedTuple):
    fragment: str
    text: str
    depth: int


def render_page_body(body: PageBody) -> SafeString:
    """Render the table of contents and the text, with its maps and roll buttons."""
    return run_text_job(_render_body, body, get_language())


def render_journal_text(
    text: str,
    gm_text: str,
    campaign_uid: str,
    embeds: tuple[markdown.Embed, ...] = (),
    heading_id_prefix: str = "",
) -> SafeString:
    # Only the label of a comment is translated, so the languages share any other text.
    comment_language = get_language() if gm_text else ""
    return run_text_job(
        _render_text, gm_text or text, campaign_uid, embeds, heading_id_prefix, comment_language
    )


def render_diff(before: str, after: str) -> SafeString:
    return run_text_job(_render_diff, before, after)


def _render_body(body: PageBody, _language: str | None) -> SafeString:
    template_context = body._asdict() | {"links": run_text_job(_list_contents_links, body.text)}
    return render_template("journal/page.html#body", template_context)


def _render_text(
    source: str,
    campaign_uid: str,
    embeds: tuple[markdown.Embed, ...],
    heading_id_prefix: str,
    comment_language: str | None,
) -> SafeString:
    return markdown.render_markdown(
        source, campaign_uid, heading_id_prefix, embeds=embeds, has_comments=bool(comment_language)
    )


def _render_diff(before: str, after: str) -> SafeString:
    changes = diff_texts(before, after)
    return render_template("journal/changes.html", {"changes": changes})


def _list_contents_links(text: str) -> list[ContentsLink]:
    if len(text) < MIN_OUTLINED_TEXT_LENGTH:
        return []
    outline = [entry for entry in markdown.extract_outline(text) if entry.text]
    levels = sorted({entry.level for entry in outline})[:MAX_OUTLINE_DEPTH]
    links = [
        ContentsLink(f"#{markdown.HEADING_ID_PREFIX}{slug}", heading, levels.index(level))
        for level, slug, heading, _line_index in outline
        if level in levels
    ]
    return links if len(links) >= MIN_HEADING_COUNT else []
