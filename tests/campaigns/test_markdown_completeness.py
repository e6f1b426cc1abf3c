import re
import time

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns import markdown

# WORD is replaced by a unique word. It never stands in a destination or in a fence's info string.
FRAGMENTS = [
    *["\n", "\n\n", "\n- ", "\n  - ", "\n1) ", "\n> ", "\n# ", "\n    ", "\n\t", "\n```\n", "\r\n"],
    *["\n" + "- " * 15, "\n" + ">" * 30, "\n\n| WORD | WORD |\n|:-:|--:|\n", "\n===\n", " | "],
    *["WORD", " WORD ", "*", "~~", "`", "[", "]", ")", "\\", "<", "!", " https://a.test/WORD "],
    *["[[WORD]]", "[[Mill|WORD]]", "![WORD [WORD]](image:ab)", "![`WORD`\n[[WORD]]](<image:cd>)"],
    *["[WORD](#top)", "\n# Top\n", "\n\n[WORD]: WORD\n\n"],
    *["\n\n> [!tip]- WORD ", "\n:::note WORD ", "\n:::\n", "\n- [x] ", "[^1]", "\n\n[^1]: ", "=="],
    *[" ![[WORD]]", " www.WORD.test "],
]
seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)


def number_words(fragments):
    parts = "".join(fragments).split("WORD")
    return "".join(f"{part}w{index}w" for index, part in enumerate(parts))


documents = st.lists(st.sampled_from(FRAGMENTS), min_size=5, max_size=25).map(number_words)


def render_soup(text, heading_id_prefix=""):
    return BeautifulSoup(markdown.render_markdown(text, "camp", heading_id_prefix), "html.parser")


def rewrite_text(text):
    return markdown.rewrite_references(
        text,
        link=lambda name, label: f"<LINK {label}>",
        image=lambda uid, label: f"<IMAGE {uid} {label}>",
        fragment=lambda heading: f"#{heading}",
    )


def find_words(text):
    return set(re.findall(r"w\d+w", text))


@seeded
@given(documents)
def test_render_markdown_loses_no_word(text):
    page = render_soup(text)
    visible_text = " ".join([page.text, *(image["alt"] for image in page("img"))])
    info_strings = " ".join(re.findall(r"(?:```|~~~).*", text))

    assert find_words(text) - find_words(info_strings) <= find_words(visible_text)


@seeded
@given(documents)
def test_extraction_and_rewriting_agree_with_rendering(text):
    rendered_uids = []
    markdown.render_with_resolvers(text, link=str, image=rendered_uids.append)
    rewritten = rewrite_text(text)

    assert list(markdown.extract_image_uids(text)) == rendered_uids
    assert re.findall(r"<IMAGE (\w+)", rewritten) == rendered_uids
    assert find_words(rewritten) == find_words(text)


@pytest.mark.parametrize(("depth", "expected_list_count"), [(10, 10), (60, 13)])
def test_nested_list_keeps_every_item_and_following_text(depth, expected_list_count):
    items = "".join(f"{'  ' * level}- w{level}w\n" for level in range(depth))
    page = render_soup(f"{items}\nThe end")

    assert len(find_words(page.text)) == depth
    assert len(page("ul")) == expected_list_count
    assert page.find("p", recursive=False).text == "The end"


@pytest.mark.parametrize(
    "unit",
    [
        ">",
        "- ",
        "> 1. ",
        "![",
        "[[a|",
        "http://a(",
        "# a\n",
        ":::a\n",
        "[^a]: ",
        "==a",
        "www.",
        "> [!a]\n",
    ],
)
def test_render_markdown_is_fast_for_pathological_input(unit):
    start_time = time.process_time()
    html = markdown.render_markdown(unit * (10_000 // len(unit)) + " end", "camp", "heading-")

    assert time.process_time() - start_time < 2
    assert "end" in html


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("![Map [old]](image:ab)", "<IMAGE ab Map [old]>"),
        ("> 1) a) ![b\n>    c]( <image:ab> 'd') e", "> 1) a) <IMAGE ab b c> e"),
        ("![a][b]\n\n[b]: image:ab", "<IMAGE ab a>\n\n[b]: image:ab"),
        (
            "`[[a]]` | [[a|b]]\n-|-\n[[c]] | x | [[d]]",
            "`[[a]]` | <LINK b>\n-|-\n<LINK c> | x | <LINK d>",
        ),
        ("    ![a](image:ab)\n\n``[[a]]``", "    ![a](image:ab)\n\n``[[a]]``"),
        ("# Old mill\n[*a*](#old-mill) [b](#x)", "# Old mill\n[*a*](#Old mill) [b](#x)"),
    ],
)
def test_rewrite_references_replaces_exactly_the_parsed_source(text, expected):
    assert rewrite_text(text) == expected


def test_table_keeps_alignment_and_cells_in_focusable_container():
    page = render_soup("| a | b |\n|:-:|--:|\n| [[Saltmarket|the town]] | last |\n| c | d | e |")
    cells = page.select(".table-scroll[tabindex='0'] > table td")

    assert [cell.text for cell in cells] == ["the town", "last", "c", "d | e"]
    assert [cell.attrs for cell in cells[:2]] == [
        {"class": ["align-center"]},
        {"class": ["align-right"]},
    ]


@pytest.mark.parametrize(
    ("text", "expected_urls"),
    [
        ("The map is here (https://example.org/map).", ["https://example.org/map"]),
        (
            "**http://a.test/Mill_(old)**, «https://a.test»",
            ["http://a.test/Mill_(old)", "https://a.test"],
        ),
        ("https://a.test/_x_/?a[]=1&b=2#c!", ["https://a.test/_x_/?a[]=1&b=2#c"]),
        ("[https://a.test](https://b.test) <https://c.test>", ["https://b.test", "https://c.test"]),
        ("`https://a.test` https:// notes.md javascript://a", []),
    ],
)
def test_bare_url_is_linked_without_trailing_punctuation(text, expected_urls):
    assert [link["href"] for link in render_soup(text)("a")] == expected_urls


def test_headings_get_unique_prefixed_ids():
    page = render_soup("# Main\n# *Main*\n[a](#main-1) [[#Main]]", "heading-")

    assert [heading["id"] for heading in page("h1")] == ["heading-main", "heading-main-1"]
    assert [link["href"] for link in page("a")] == ["#heading-main-1", "#heading-main"]


def test_heading_ids_differ_between_posts():
    first, second = (render_soup(f"# Cellar\n[{label}](#cellar)") for label in "ab")

    assert first.a["href"] == f"#{first.h1['id']}" != second.a["href"]
