import base64
import posixpath
import re
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from campaigns.models import Image
from exports.renderers import markdown_syntax
from exports.renderers.file_names import PathAllocator
from tests.archive.session_fixture import SECRET_MARKER, SessionFixture, assert_in_order
from tests.commands.journal import create_page
from tests.invariants.crawler import get_response_content

# Configured like Obsidian, with raw HTML enabled.
MARKDOWN_PARSER = MarkdownIt("commonmark").enable("strikethrough")


@pytest.fixture
def ended_session(campaign):
    return SessionFixture(campaign)


def download_vault(campaign, seat_client, **query):
    files = get_response_content(
        seat_client.client.get(campaign.build_url("download_markdown", **query))
    )
    return {name.removeprefix("The Salt Road/"): data for name, data in files.items()}


def download_book(campaign, seat_client):
    return get_response_content(seat_client.client.get(campaign.build_url("download_book")))


def test_vault_story_note_describes_every_roll(campaign, ended_session):
    note = download_vault(campaign, campaign.english)["Story/001 The crossing.md"].decode()

    assert assert_in_order(
        note,
        *("Do we cross?", "Across · **Yes**", "Caught · **No**", "Round 1, voided", "Round 1"),
        *("Status quo.", "Round 2", "Ysolde (Theism)", "*Knows every pass*", "*For my brother*"),
        *("*Driving rain*", "Threw 6 · 3.", "2 Successes.", "Threw 1.", "“Across” dominates."),
        *("The last cairn falls behind.", "**Ysolde** gains *Injured leg*."),
    )


def test_vault_links_and_images_resolve_to_vault_files(campaign, ended_session):
    for title in (
        "../../etc/passwd",
        "the old MILL",
        "Q&A: #1 (50%) [draft]",
        "CON",
        "…",
        "水" * 120,
    ):
        create_page(campaign.gm, title, "[[Ysolde|her]], [[The high pass]], [[Nobody]]")
    files = download_vault(campaign, campaign.english)

    targets = [
        posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(url)))
        for name, data in files.items()
        if name.endswith(".md")
        for url in re.findall(r'(?:href|src)="([^"]+)"', MARKDOWN_PARSER.render(data.decode()))
    ]

    assert {target.replace("&amp;", "&") for target in targets} == set(files) - {"The Salt Road.md"}
    assert f"images/{ended_session.portrait}.webp" in files
    assert b"[her](../Characters/Ysolde.md)" in files["Journal/the old MILL (2).md"]


def test_downloads_contain_only_content_visible_to_seat(campaign, ended_session):
    for files in (
        download_vault(campaign, campaign.spectator),
        download_vault(campaign, campaign.gm, **{"as": campaign.french.seat_uid}),
    ):
        assert SECRET_MARKER not in repr(files)
        assert f"images/{ended_session.secret_image}.webp" not in files
    assert SECRET_MARKER not in download_book(campaign, campaign.spectator)
    assert "XYZZY backstage" in download_book(campaign, campaign.gm)
    assert "XYZZY backstage" in repr(download_vault(campaign, campaign.gm))
    assert f"images/{ended_session.secret_image}.webp" in download_vault(campaign, campaign.gm)
    assert campaign.outsider.client.get(campaign.build_url("download_book")).status_code == 404
    assert campaign.anonymous_client.get(campaign.build_url("download_book")).status_code == 302


def test_book_is_self_contained(campaign, ended_session):
    forged = f'<img src="data:,{ended_session.secret_image}">'
    campaign.english.run_command(
        "post.write", text=f"{forged} [[The high pass]]", scene=campaign.scene_uid
    )

    text = download_book(campaign, campaign.english)

    urls = re.findall(r'(?:<\w+[^<>]* (?:href|src)=|url\()"([^"]+)"', text)
    anchors = {url[1:] for url in urls if not url.startswith("data:")}
    assert len(anchors) > 3
    assert anchors <= set(re.findall(r' id="([^"]+)"', text))
    with Image.objects.get(uid=ended_session.portrait).file.open() as file:
        portrait = base64.b64encode(file.read()).decode()
    assert text.count(f'src="data:image/webp;base64,{portrait}"') == 2
    assert assert_in_order(
        text, "Contents", "The crossing", "Do we cross?", "Injured leg", "was here"
    )


def test_downloads_are_rate_limited(campaign, settings):
    settings.RATE_SCALE, settings.RATE_LIMITS = 1, settings.RATE_LIMITS | {"export": "1 per day"}

    assert "The Salt Road" in download_book(campaign, campaign.english)
    assert campaign.english.client.get(campaign.build_url("download_markdown")).status_code == 429


@settings(derandomize=True, max_examples=150)
@given(st.lists(st.text() | st.sampled_from(["a", "A", "a (2)", "nul.txt", "..", "é", "e\u0301"])))
def test_allocate_path_returns_safe_unique_paths(titles):
    allocator = PathAllocator()

    names = [allocator.allocate_path("Journal", title).removeprefix("Journal/") for title in titles]

    assert len({name.casefold() for name in names}) == len(titles)
    for name in names:
        assert not re.search(r'[\\/:*?"<>|#^\[\]\x00-\x1f]|^\.|^nul\.', name)
        assert len(name.encode()) < 255


@settings(derandomize=True, max_examples=200)
@given(st.text("ab1 .)-+*_`~[]()<>#!&;=\\", min_size=1).filter(str.strip))
def test_escape_inline_text_round_trips_through_parser(text):
    _open, inline, _close = MARKDOWN_PARSER.parse(markdown_syntax.escape_inline_text(text))

    assert {token.type for token in inline.children} == {"text"}
    assert "".join(token.content for token in inline.children) == " ".join(text.split())


@pytest.mark.parametrize(
    "text",
    ["<iframe src=x>", "![x](https://example.org/x.png)", "![x][y]\n\n[y]: /x", "<!-- a", "```\na"],
)
def test_sanitize_markdown_blocks_remote_content_and_unclosed_blocks(text):
    page = MARKDOWN_PARSER.render(f"{markdown_syntax.sanitize_markdown(text)}\n\n*next*")

    assert not re.search("<(img|iframe|!--)", page)
    assert "<em>next</em>" in page


@pytest.mark.parametrize("name", ["download_book", "download_markdown"])
def test_download_reports_completion_to_progress_endpoint(campaign, name):
    campaign.english.client.get(campaign.build_url(name, job=name))

    assert campaign.english.client.get(f"/progress/{name}/").json() == {"done": True}
