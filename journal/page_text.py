"""Separates a page's `%%comments%%` from its text when it is stored.

`text` never holds a comment, so code that reads it cannot disclose one. `gm_text`, a GM-only field,
holds the whole source if that has comments.
"""

from typing import NamedTuple

from campaigns import markdown
from campaigns.text_jobs import run_text_job
from campaigns.visibility import GMS, TABLE, Viewer


class PageText(NamedTuple):
    text: str
    gm_text: str


def parse_gm_source(source: str) -> PageText:
    """Return the values to store for Markdown that a GM wrote or imported."""
    text, comments = markdown.split_comments(source)
    return PageText(text, source if comments else "")


def get_editable_source(viewer: Viewer, text: str, gm_text: str) -> str:
    """Return the Markdown that `viewer` edits. A GM's is saved through `parse_gm_source`."""
    if not viewer.can_view(GMS):
        return text
    return gm_text or markdown.escape_comment_delimiters(text)


def exposes_comment(merged_source: str, *sources: str) -> bool:
    """Return whether merging `sources` put a word of a comment into the text.

    A merge by line can separate a pair of delimiters, or put a comment inside a code fence.
    """
    visible_words = {word for source in sources for word in parse_gm_source(source).text.split()}
    return not visible_words.issuperset(parse_gm_source(merged_source).text.split())


def get_image_audiences(page_text: PageText) -> dict[str, str]:
    """Return the `PageImage.audience` of each referenced image, by uid."""
    comment_uids, text_uids = (
        run_text_job(markdown.extract_image_uids, source) if "![" in source else []
        for source in (page_text.gm_text, page_text.text)
    )
    return dict.fromkeys(comment_uids, GMS) | dict.fromkeys(text_uids, TABLE)
