import pytest
from bs4 import BeautifulSoup

from campaigns import markdown
from tests.campaigns.test_markdown_completeness import rewrite_text


def render_soup(text, **options):
    return BeautifulSoup(markdown.render_markdown(text, "camp", **options), "html.parser")


@pytest.mark.parametrize(
    ("text", "expected_style", "expected_title"),
    [
        ("> [!WARNING] Mind the *gap*\n> Body", "warning", "Mind the gap"),
        ("> [!faq]\n>\n> Body", "warning", "Faq"),
        ("> [!rumour] Heard\n> Body", "note", "Heard"),
        (":::tip[A [[Mill|mill]]]\nBody\n:::", "tip", "A mill"),
        (":::danger Take care\n\nBody\n\n:::", "danger", "Take care"),
        ("::: note\nBody", "note", "Note"),
    ],
)
def test_callout_has_style_title_and_body(text, expected_style, expected_title):
    callout = render_soup(text).select_one(f"div.callout.callout-{expected_style}")

    assert callout.select_one(".callout-title").text == expected_title
    assert callout("p")[-1].text == "Body"


def test_callout_is_foldable_and_nests_in_plain_blockquote():
    page = render_soup("> Quote\n> > [!note]- Closed\n> > a\n\n> [!note]+ Open\n> b\n\nEnd")

    assert [each.has_attr("open") for each in page("details")] == [False, True]
    assert page.select_one("blockquote > details > summary").text == "Closed"
    assert page.find("p", recursive=False).text == "End"


def test_footnotes_link_both_ways_and_keep_unreferenced_definition():
    page = render_soup("A[^b] c[^b] d[^none]\n\n[^b]: Used\n[^x]: Unused")
    used, unused = page.select(".footnote")

    assert page.p.text == "A1 c1 d[^none]"
    assert page.p.a["href"] == f"#{used['id']}"
    assert used.a["href"] == f"#{page.p.sup['id']}"
    assert unused.get_text(" ", strip=True) == "x Unused"


def test_task_list_shows_state_of_each_task():
    items = render_soup("- [ ] Rope\n- [x] Salt\n- Mule")("li")

    assert [item.text for item in items] == ["☐ Rope", "☑ Salt", "Mule"]


@pytest.mark.parametrize(
    ("text", "expected_highlights"),
    [("==a *b*== [==c==](#d)", ["a b", "c"]), ("a == b == c `==d==` ===e===", [])],
)
def test_highlight_needs_pair_of_flanking_delimiters(text, expected_highlights):
    assert [mark.text for mark in render_soup(text)("mark")] == expected_highlights


@pytest.mark.parametrize(
    ("text", "expected_urls"),
    [
        ("www.a.test/map, (www.b.test).", ["https://www.a.test/map", "https://www.b.test"]),
        ("https://www.a.test [www.b.test](#c)", ["https://www.a.test", "#c"]),
        ("awww.a.test www.no me@www.a.test `www.a.test`", []),
    ],
)
def test_www_address_is_linked(text, expected_urls):
    assert [link["href"] for link in render_soup(text)("a")] == expected_urls


def test_embed_replaces_only_first_line_that_names_it():
    embeds = [markdown.Embed("Mill", "The mill", "It *turns*.", is_secret=False, embeds=())]
    page = render_soup("Before\n![[Mill]]\n![[Mill]]\nSee ![[Mill]]\n\n![[Ford]]", embeds=embeds)

    assert [block.text.split() for block in page.find_all(recursive=False)] == [
        ["Before"],
        ["The", "millIt", "turns."],
        ["Mill", "See", "Mill"],
        ["Ford"],
    ]


def test_extract_section_includes_subsections():
    text = "# Mill\n## Cellar\na\n### Well\n```\n## Code\n```\n## Roof\nb"

    assert markdown.extract_section(text, "cellar") == "## Cellar\na\n### Well\n```\n## Code\n```"
    assert markdown.extract_section(text, "code") is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- [x] [[a]]\n\n[^1]: [[b]] c[^1]", "- [x] <LINK a>\n\n[^1]: <LINK b> c[^1]"),
        ("> [!tip] [[a]]\n> ![[b]]", "> [!tip] <LINK a>\n> <LINK b>"),
        (":::tip [[a|b]]\nGo![[c]]\n:::", ":::tip <LINK b>\nGo!<LINK c>\n:::"),
    ],
)
def test_rewrite_references_keeps_markers_of_extensions(text, expected):
    assert rewrite_text(text) == expected


def test_strip_markdown_removes_markers_of_extensions():
    text = "> [!tip]- A ==b==[^1]\n- [x] c\n:::note d\n![[e]]"

    assert markdown.strip_markdown(text) == "A b\nc\nd\ne"


@pytest.mark.parametrize(
    ("source", "expected_text"),
    [
        ("a %%x%% b %%x%%.", "a b."),
        ("%%x%%\n\na\n\n%%x\n\n# x%%\n%%x%%\n\nb\n\n%%x", "a\n\nb"),
        ("- a\n%%x%%\n  - %%x%% b\n\n%%x%% c", "- a\n  - b\n\nc"),
        ("`%%a%%` \\%%b\n```\n%%c\n```\n%%x `%%", "`%%a%%` \\%%b\n```\n%%c\n```"),
    ],
)
def test_split_comments_leaves_no_gap(source, expected_text):
    assert markdown.split_comments(source)[0] == expected_text


def test_comments_are_marked_only_if_text_has_comments():
    source = "a %%*b*%% c\n\n%%\n- <script>d\n%%"
    inline, block = render_soup(source, has_comments=True).select(".comment")

    assert (inline.name, inline.em.text, block.li.text) == ("span", "b", "<script>d")
    assert not render_soup(source).select(".comment")
