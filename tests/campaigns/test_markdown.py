from functools import partial

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import helpers

from campaigns import markdown

FRAGMENTS = [
    "[[",
    "]]",
    "|",
    "![",
    "](",
    ")",
    "image:ab",
    "<script>",
    '"',
    "javascript:x",
    "`",
    "a",
]
FRAGMENTS += ["\n", "\\", "<img src=x onerror=y>", "data:image/png;base64,AA", "//far.test/a", "["]


def render_soup(text):
    return BeautifulSoup(markdown.render_markdown(text, "camp"), "html.parser")


@pytest.mark.parametrize(
    ("text", "query", "label"),
    [
        ("[[The mill]]", "The+mill", "The mill"),
        ("[[ The mill | *her* mill ]]", "The+mill", "*her* mill"),
        ("[[Éloïse & <b>]]", "%C3%89lo%C3%AFse+%26+%3Cb%3E", "Éloïse & <b>"),
        ("| a |\n|---|\n| [[Mill\\|there]] |", "Mill", "there"),
    ],
)
def test_wiki_link_targets_campaign_link_url(text, query, label):
    link = render_soup(text).a
    assert (link["href"], link.text) == (f"/c/camp/link/?to={query}", label)
    assert [link_label for _, link_label in markdown.extract_wiki_links(text)] == [label]


@pytest.mark.parametrize("text", ["`[[Mill]]`", "```\n[[Mill]]\n```", r"\[[Mill]]", "[[ ]]"])
def test_wiki_link_is_ignored_when_in_code_escaped_or_empty(text):
    assert render_soup(text).a is None
    assert not list(markdown.extract_wiki_links(text))


def test_render_markdown_embeds_only_campaign_images():
    page = render_soup("![A *map*](image:abc) ![far](https://far.test/a.png)")
    assert [(image["src"], image["alt"]) for image in page("img")] == [
        ("/c/camp/images/abc.webp", "A map")
    ]
    assert page.a["href"] == "https://far.test/a.png"


def test_render_with_resolvers_uses_resolved_urls_or_labels():
    html = markdown.render_with_resolvers(
        "[[Mill]] [[Secret|it]] ![one](image:a) ![two](image:b)",
        link={"Mill": "#mill"}.get,
        image={"a": "data:image/webp;base64,AA"}.get,
    )
    page = BeautifulSoup(html, "html.parser")
    assert [link["href"] for link in page("a")] == ["#mill"]
    assert [image["src"] for image in page("img")] == ["data:image/webp;base64,AA"]
    assert page.text.split() == ["Mill", "it", "two"]


def test_rewrite_references_preserves_other_markdown():
    rewritten = markdown.rewrite_references(
        "*See* [[Mill|it]], `[[Mill]]` ![map](image:abc)",
        link=lambda name, label: f"[[Pages/{name}|{label}]]",
        image=lambda uid, label: f"![{label}](images/{uid}.webp)",
        fragment=str,
    )
    assert rewritten == "*See* [[Pages/Mill|it]], `[[Mill]]` ![map](images/abc.webp)"


def test_strip_markdown_returns_visible_text():
    text = "## The **old** [[Mill|mill]]\n- _by_ [night](https://far.test) ![map](image:abc)"
    assert markdown.strip_markdown(text) == "The old mill\nby night map"


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join))
def test_render_markdown_emits_no_script_or_external_resource(text):
    for tag in render_soup(text)(True):
        assert tag.name != "script"
        assert set(tag.attrs) <= {"href", "rel", "class", "src", "alt"}
        assert tag.get("src", "/c/camp/images/").startswith("/c/camp/images/")
        assert not tag.get("href", "").startswith(("javascript:", "data:"))


@pytest.mark.parametrize(
    "text",
    [
        "[a [b [c]] d](https://far.test)",
        "[`a]`](https://far.test)",
        "[it`s \\] so](https://far.test)",
        "[[[ [a](https://far.test)",
        "[![a](image:ab)](https://far.test)",
        "[a][1]\n\n[1]: https://far.test",
    ],
)
def test_web_link_label_allows_brackets(text):
    assert 'href="https://far.test"' in markdown.render_markdown(text, "campaign")


def test_parser_skips_label_scan_for_unmatched_brackets(monkeypatch):
    calls = []
    monkeypatch.setattr(helpers, "parseLinkLabel", lambda *args: calls.append(args) or -1)
    text = "[" * 50 + "![" * 50 + "[[a" * 50

    assert markdown.render_markdown(text, "campaign").strip() == f"<p>{text}</p>"
    assert calls == []


def test_render_wiki_links_escapes_other_markup():
    html = markdown.render_wiki_links(
        "1. *Owes* <b> [[Tom & Jo_s]]", partial(markdown.build_wiki_link_url, "salt")
    )

    link = '<a class="named" href="/c/salt/link/?to=Tom+%26+Jo_s">Tom &amp; Jo_s</a>'
    assert html == f"1. *Owes* &lt;b&gt; {link}"
