"""All user-visible text is marked for translation."""

import re
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup
from django.template.base import Lexer, TokenType
from django.test import Client
from django.urls import reverse
from django.utils import translation

from accounts.models import User
from campaigns.models import generate_uid
from regard_site import demo
from resolution.models import Resolution
from rulesets.packs.shipped import get_shipped_packs
from tests.invariants.crawler import extract_links, get_response_content
from tests.translation import pseudo_locale
from tooling.extraction import ROOT

USER_VISIBLE_ATTRIBUTES = (
    *("alt", "aria-label", "aria-description", "label", "placeholder", "title"),
    *("data-caption", "data-confirm", "data-empty", "data-hint", "data-say"),
)
UNTRANSLATED_NAMES = {
    *("Regard", "Discord", "Redis", "SQLite", "PostgreSQL", "Alt"),
    *("English", "Français", "Ysolde", "Orrin"),
}

_WORD_PATTERN = re.compile(r"[A-Za-zÀ-ÿ]{2,}")
_URL_PATTERN = re.compile(r"https?://\S+|\]\([^)]*\)|\?\w+=")
# Blocks whose text is translated, is a comment, or is rendered inside the <body> tag.
_IGNORED_BLOCK_PATTERN = re.compile(
    r"(?s)\{% (blocktranslate|comment|block(?= body_))\b.*?\{% end\1 %\}"
)
_TRANSLATED_LITERAL_PATTERN = re.compile(r"""_\((["']).*?\1\)|^translate .*""")
_TEXT_LITERAL_PATTERN = re.compile(r"""["']([A-Z][a-z]+\b[^"']*)["']""")
_UID_PATTERN = re.compile(rf"\b[a-z0-9]{{{len(generate_uid())}}}\b|\d+")
_MARKDOWN_SYNTAX_PATTERN = re.compile(r"(?s)---\n.*?\n---|\[!\w+\]|\{secret\}|\{gm\}|<!--.*?-->")


def find_text_words(text):
    # A pack has its own translations.
    for pack in get_shipped_packs().values():
        text = text.replace(str(pack.summary), "").replace(str(pack.name), "")
    return set(_WORD_PATTERN.findall(_URL_PATTERN.sub("", text))) - UNTRANSLATED_NAMES


def find_html_words(html):
    # Beautiful Soup skips the content of <template> elements.
    page = BeautifulSoup(html.replace("<template", "<div"), "html.parser")
    # The API's names and descriptions are in English.
    for element in page.select(":not(html)[lang=en]"):
        element.extract()
    for sheet in page.select("#import-text"):
        sheet.string = _MARKDOWN_SYNTAX_PATTERN.sub("", sheet.text)
    attribute_values = [
        tag[name] for name in USER_VISIBLE_ATTRIBUTES for tag in page.select(f"[{name}]")
    ]
    return find_text_words(" ".join([*page.strings, *attribute_values]))


def find_untranslated_words(template):
    text, tag_literals = [], []
    for token in Lexer(_IGNORED_BLOCK_PATTERN.sub(" ", template)).tokenize():
        text.append(token.contents if token.token_type == TokenType.TEXT else " ")
        if token.token_type in (TokenType.VAR, TokenType.BLOCK):
            tag_literals += _TEXT_LITERAL_PATTERN.findall(
                _TRANSLATED_LITERAL_PATTERN.sub("", token.contents)
            )
    return find_html_words("".join(text)) | find_text_words(" ".join(tag_literals))


@pytest.mark.parametrize(
    "template",
    [
        "<p>{% if gm %}Hello{% endif %}</p>",
        '<button aria-label="Hello {{ name }}">{% translate "Roll" %}</button>',
        '<template><input placeholder="Hello"></template>',
        "<template><b>Hello</b></template>",
        '{{ name|default:"Hello" }} {{ name|default:_("Untitled") }}',
        "{% blocktranslate %}Roll{% endblocktranslate %} Hello {# Not read #}",
    ],
)
def test_find_untranslated_words_detects_unmarked_text(template):
    assert find_untranslated_words(template) == {"Hello"}


def test_templates_contain_no_untranslated_text():
    words_by_path = {
        path.relative_to(ROOT).as_posix(): find_untranslated_words(path.read_text(encoding="utf-8"))
        for path in (ROOT / "templates").rglob("*.html")
    }

    assert {path: words for path, words in words_by_path.items() if words} == {}


def crawl_latin_words(client, table_url, url_prefix="/"):
    """Return, by URL, the Latin words of each kind of page, dialog and download reachable from
    `table_url` through URLs that start with `url_prefix`.
    """
    pending_urls, visited_patterns, words_by_url = [table_url], set(), {}
    while pending_urls:
        url = pending_urls.pop()
        if (
            urlsplit(url).netloc
            or url.startswith("/static/")
            or _UID_PATTERN.sub("", url) in visited_patterns
        ):
            continue
        visited_patterns.add(_UID_PATTERN.sub("", url))
        response = client.get(url)
        pending_urls += [
            link for link in extract_links(response, url, table_url) if link.startswith(url_prefix)
        ]
        words_by_url[url] = find_response_words(response)
    return words_by_url


def find_response_words(response):
    content, content_type = get_response_content(response), response.get("Content-Type", "")
    if content_type == "application/zip":
        notes = [f"{name[:-3]} {content[name].decode()}" for name in content if name[-3:] == ".md"]
        return find_text_words(" ".join(_MARKDOWN_SYNTAX_PATTERN.sub("", note) for note in notes))
    return find_html_words(content) if "html" in content_type else set()


def test_demo_pages_and_downloads_contain_only_translated_text(
    db, extracted_messages, settings, tmp_path
):
    pseudo_locale.install_pseudo_locale(extracted_messages, settings, tmp_path)
    gm = User.objects.create_user("γκρέτα", name="Γκρέτα")
    client = Client(headers={"accept-language": pseudo_locale.LANGUAGE})
    client.force_login(gm)
    with translation.override(pseudo_locale.LANGUAGE):
        demo_builder = demo.create_demo_campaign(gm)
        table_url = reverse("table", args=[demo_builder.uid])
        words_by_url = crawl_latin_words(client, table_url)
        demo_builder.roll_until_decided(Resolution.objects.get(state="open").uid)
        verdict_words = find_response_words(client.get(table_url))

    download_urls = {
        reverse(f"download_{export_format}", args=[demo_builder.uid])
        for export_format in ("book", "markdown")
    }
    assert {reverse("rules"), *download_urls} < set(words_by_url)
    # A preview lists the content of a pack, which has its own translations.
    checked_urls = [url for url in words_by_url if "pack-preview" not in url]
    assert {url: words_by_url[url] for url in checked_urls if words_by_url[url]} == {}
    assert verdict_words == set()
