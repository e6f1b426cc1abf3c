"""User Markdown. One parser serves rendering, links, images and headings.

Extensions: `[[Name]]`, `[[Name#Heading|label]]`, `![[Page]]`, `![alt](image:uid)`, `@[Name]`, bare
URLs, callouts, admonitions, footnotes, task lists, `==highlights==` and `%%comments%%`.
"""

from campaigns.markdown.comments import escape_comment_delimiters, mask_comments, split_comments
from campaigns.markdown.embeds import Embed
from campaigns.markdown.headings import HEADING_ID_PREFIX, build_heading_fragment, compute_slug
from campaigns.markdown.mentions import MENTION_PATTERN
from campaigns.markdown.plain_text import build_excerpt, strip_markdown, strip_wiki_links
from campaigns.markdown.references import (
    OutlineEntry,
    extract_embed_names,
    extract_headings,
    extract_image_uids,
    extract_outline,
    extract_section,
    extract_wiki_links,
    rewrite_references,
)
from campaigns.markdown.rendering import (
    build_wiki_link_url,
    render_markdown,
    render_wiki_links,
    render_with_resolvers,
)
from campaigns.markdown.wiki_links import find_candidate_link_keys, list_link_keys, split_link_name

__all__ = [
    "HEADING_ID_PREFIX",
    "MENTION_PATTERN",
    "Embed",
    "OutlineEntry",
    "build_excerpt",
    "build_heading_fragment",
    "build_wiki_link_url",
    "compute_slug",
    "escape_comment_delimiters",
    "extract_embed_names",
    "extract_headings",
    "extract_image_uids",
    "extract_outline",
    "extract_section",
    "extract_wiki_links",
    "find_candidate_link_keys",
    "list_link_keys",
    "mask_comments",
    "render_markdown",
    "render_wiki_links",
    "render_with_resolvers",
    "rewrite_references",
    "split_comments",
    "split_link_name",
    "strip_markdown",
    "strip_wiki_links",
]
