"""Checks the links and anchors of the README, the changelog and the manual."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGE_PATHS = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
PARSER = MarkdownIt("commonmark").enable("table")


def list_link_urls(page_path):
    html = PARSER.render(page_path.read_text(encoding="utf-8"))
    return re.findall(r'<(?:a href|img src)="([^"]+)"', html)


def list_heading_anchors(page_path):
    """Returns the anchors that GitHub generates for the headings of `page_path`."""
    tokens = PARSER.parse(page_path.read_text(encoding="utf-8"))
    headings = [
        tokens[index + 1].content
        for index, token in enumerate(tokens)
        if token.type == "heading_open"
    ]
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def list_broken_links(page_path):
    broken_links = []
    for url in list_link_urls(page_path):
        parts = urlsplit(url)
        if parts.scheme:
            continue
        target_path = page_path.parent / parts.path if parts.path else page_path
        if not target_path.exists() or (
            parts.fragment and parts.fragment not in list_heading_anchors(target_path)
        ):
            broken_links.append(url)
    return broken_links


@pytest.mark.parametrize("page_path", PAGE_PATHS, ids=lambda path: str(path.relative_to(ROOT)))
def test_page_links_to_existing_files_and_headings(page_path):
    assert list_broken_links(page_path) == []


def test_link_check_reports_missing_file_and_missing_heading(tmp_path):
    page_path = tmp_path / "page.md"
    page_path.write_text(
        "# A `title`\n\n[a](#a-title) [b](page.md#other) ![c](missing.png) `[d](code.md)`"
    )

    assert list_broken_links(page_path) == ["page.md#other", "missing.png"]
