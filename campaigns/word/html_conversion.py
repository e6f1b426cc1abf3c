"""Converts mammoth's HTML to the site's Markdown. The HTML itself is never displayed."""

import re
import textwrap
from urllib.parse import quote

from bs4 import BeautifulSoup
from bs4.element import PageElement, Tag
from markdownify import ATX, MarkdownConverter

_HEADING_NAMES = ["h1", "h2", "h3", "h4", "h5", "h6"]
# Word's own limit.
_MAX_COLUMN_COUNT = 63
# Typed bullets, `[[links]]` and `{gm}` markers stay active, as they do in a text file.
_MARKUP_PATTERN = re.compile(
    r"[\\*`]|~(?=~)|(?<![^\W_])_|_(?![^\W_])|<(?=\w)|&(?=#?\w+;)|(?<=\])[(:]|^#(?=#* )"
)
_EDGE_PUNCTUATION = " \u00a0\u202f\n.,:;!?…'’\"“”«»—–-"


def convert_html(html: str) -> tuple[str, str]:
    """Return the document's title, or "", and its Markdown."""
    soup = BeautifulSoup(html, "html.parser")
    _inline_comments(soup)
    _remove_internal_links(soup)
    _set_list_markers(soup)
    for table in soup.find_all("table"):
        if _is_layout_table(table):
            _unwrap_table(table)
    for emphasis in soup.select(":is(h1, h2, h3, h4, h5, h6) strong"):
        emphasis.unwrap()
    title = _promote_title(soup)
    converter = _Converter(heading_style=ATX)
    return title, converter.convert_soup(soup).strip() + "\n"


def _inline_comments(soup: BeautifulSoup) -> None:
    """Move each comment from mammoth's final list to an `aside` after the block it annotates."""
    texts_by_href = {}
    for term in soup.select('dt[id^="comment-"]'):
        definition = term.find_next_sibling("dd")
        assert definition
        for back_link in definition.select('a[href^="#comment-ref-"]'):
            back_link.decompose()
        paragraphs = (paragraph.get_text() for paragraph in definition.children)
        texts_by_href[f"#{term['id']}"] = " ".join(" ".join(paragraphs).split())
    for comment_list in soup.find_all("dl"):
        comment_list.decompose()
    for link in reversed(soup.select('a[id^="comment-ref-"]')):
        *_inner_blocks, block, _document = [link, *link.parents]
        block.insert_after(soup.new_tag("aside", string=texts_by_href.get(str(link["href"]), "")))
        link.decompose()


def _remove_internal_links(soup: BeautifulSoup) -> None:
    """Bookmarks have no equivalent, and a footnote's link back is generated again."""
    for link in soup.select('a[href^="#footnote-ref-"], a[href^="#endnote-ref-"]'):
        link.decompose()
    for link in soup.select('a:not([href]), a[href^="#"]:not([id])'):
        link.unwrap()


def _set_list_markers(soup: BeautifulSoup) -> None:
    """markdownify would number a list in quadratic time. Only a note has an id."""
    for list_element in soup.find_all(["ul", "ol"]):
        for number, item in enumerate(list_element.find_all("li", recursive=False), start=1):
            marker = f"{number}." if list_element.name == "ol" else "-"
            item["data-marker"] = f"[^{number}]:" if item.has_attr("id") else marker


def _promote_title(soup: BeautifulSoup) -> str:
    """If the text starts with a Title paragraph, demote the other headings, and return it."""
    first_block = next((block for block in soup.children if block.get_text().strip()), None)
    if not isinstance(first_block, Tag) or "title" not in first_block.get_attribute_list("class"):
        return ""
    for heading in soup.find_all(_HEADING_NAMES[:-1]):
        if heading is not first_block:
            heading.name = _HEADING_NAMES[_HEADING_NAMES.index(heading.name) + 1]
    return " ".join(first_block.get_text().split())


def _list_rows(table: Tag) -> list[list[Tag]]:
    rows = table.select(":scope > tr, :scope > :is(thead, tbody) > tr")
    return [list(row.find_all(["td", "th"], recursive=False)) for row in rows]


def _is_layout_table(table: Tag) -> bool:
    """A Markdown cell holds one line, so a table that only positions blocks is unwrapped."""
    rows = _list_rows(table)
    return (
        len(rows) < 2
        or all(len(row) < 2 for row in rows)
        or any(cell.find(["ul", "ol"]) for cell in rows[0])
        or table.find(["table", *_HEADING_NAMES]) is not None
    )


def _unwrap_table(table: Tag) -> None:
    for row in _list_rows(table):
        for cell in row:
            cell.name = "div"
    for container in table.select(":scope > :is(tr, thead, tbody), :scope > * > tr"):
        container.name = "div"
    table.name = "div"


def _get_span(cell: Tag, attribute: str) -> int:
    return min(int(str(cell.get(attribute, "1"))), _MAX_COLUMN_COUNT)


def _is_alphanumeric_at(node: PageElement | None, index: int) -> bool:
    return node is not None and bool(text := node.get_text()) and text[index].isalnum()


def _emphasize_text(element: Tag, text: str, delimiter: str) -> str:
    """A delimiter is inactive beside a space, or between punctuation and a letter."""
    follows_word = _is_alphanumeric_at(element.previous_sibling, -1)
    precedes_word = _is_alphanumeric_at(element.next_sibling, 0)
    start = len(text) - len(text.lstrip(_EDGE_PUNCTUATION if follows_word else None))
    content = text[start:].rstrip(_EDGE_PUNCTUATION if precedes_word else None)
    if not content:
        return text
    # A sheet is parsed line by line, so each line has its own delimiters.
    lines = (line.strip() for line in content.split("\n"))
    emphasized = "\n".join(line and f"{delimiter}{line}{delimiter}" for line in lines)
    return text[:start] + emphasized + text[start + len(content) :]


class _Converter(MarkdownConverter):
    """markdownify calls `convert_<tag>` with the element and the Markdown of its children."""

    def escape(self, text: str, parent_tags: set[str]) -> str:
        return _MARKUP_PATTERN.sub(r"\\\g<0>", text)

    def convert_strong(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return _emphasize_text(element, text, "**")

    def convert_em(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return _emphasize_text(element, text, "*")

    def convert_s(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return _emphasize_text(element, text, "~~")

    def convert_aside(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        # Two adjacent percent signs would close the comment.
        content = re.sub(r"%(?=%)", "% ", text.strip())
        return f"\n\n%% {content} %%\n\n" if content else ""

    def convert_br(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return " " if "_inline" in parent_tags else "\n"

    def convert_input(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return "☒" if element.has_attr("checked") else "☐"

    def convert_a(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        if element.has_attr("id"):
            return text.replace("[", "[^")
        url = quote(str(element["href"]), safe="%/:?#@!$&'*+,;=~")
        label = text.strip()
        return text.replace(label, f"[{label}]({url})", 1) if label else text

    def convert_li(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        marker = str(element["data-marker"])
        indent = " " * (4 if element.has_attr("id") else len(marker) + 1)
        return f"{marker} {textwrap.indent(text.strip(), indent).lstrip()}\n"

    def convert_img(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        # Word appends a paragraph that says the description was generated.
        description = str(element.get("alt", "")).partition("\n")[0]
        alt = self.escape(re.sub(r"[\[\]]", "", description), parent_tags)
        return f"![{alt}]({quote(str(element['src']))})"

    def convert_td(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        """Store the cell's Markdown for `convert_table`, which aligns merged cells."""
        element["data-markdown"] = " ".join(text.split()).replace("|", "\\|")
        return ""

    convert_th = convert_td

    def convert_tr(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return ""

    def convert_table(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        """The first row is the header: Google Docs marks either none or all of them."""
        rows = _list_rows(element)
        grid: list[dict[int, str]] = [{} for _ in rows]
        for row_index, row in enumerate(rows):
            column = 0
            for cell in row:
                while column in grid[row_index]:
                    column += 1
                spanned_columns = range(column, column + _get_span(cell, "colspan"))
                row_span = int(str(cell.get("rowspan", "1")))
                for spanned_row in grid[row_index : row_index + row_span]:
                    spanned_row.update(dict.fromkeys(spanned_columns, ""))
                grid[row_index][column] = str(cell["data-markdown"])
        columns = range(max(max(row, default=0) for row in grid) + 1)
        grid.insert(1, dict.fromkeys(columns, "---"))
        lines = (" | ".join(row.get(column, "") for column in columns) for row in grid)
        return "\n\n" + "".join(f"| {line} |\n" for line in lines) + "\n"
