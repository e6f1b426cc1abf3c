"""Embedded pages, tables of contents, and links to a scene's heading."""

from urllib.parse import urldefrag

from bs4 import BeautifulSoup

from journal.selectors.embeds import MAX_EMBED_DEPTH
from tests.archive.test_publishing import publish_session
from tests.commands.journal import create_page
from tests.exports.test_renderers import download_book, download_vault


def get_soup(client, url):
    return BeautifulSoup(client.get(url).text, "html.parser")


def list_embed_titles(campaign, seat_client, page_uid):
    page = get_soup(seat_client.client, campaign.build_url("journal_page", page_uid))
    return [title.text for title in page.select(".embed-title")]


def publish_pages(campaign, session_uid, *page_uids):
    campaign.gm.run_command("session.end", session=session_uid)
    for page_uid in page_uids:
        campaign.gm.run_command("publishing.choose", kind="page", subject=page_uid, chosen="on")
    return publish_session(campaign, session_uid)


def test_embed_shows_section_of_visible_page_without_comments(campaign):
    create_page(campaign.gm, "Mill", "# Cellar\nDamp. %%Haunted.%%\n# Roof\nLeaky.")
    create_page(campaign.gm, "Plot", "Treason.", "gm")
    page_uid = create_page(campaign.english, "Road", "![[Mill#Cellar]]\n![[Plot]]")

    page = get_soup(campaign.english.client, campaign.build_url("journal_page", page_uid))

    assert page.select_one(".prose").get_text(" ", strip=True) == "Mill Cellar Damp. Plot"
    assert list_embed_titles(campaign, campaign.gm, page_uid) == ["Mill", "Plot"]


def test_embeds_stop_at_cycle_and_at_maximum_depth(campaign):
    uids = [create_page(campaign.gm, f"P{n}", f"![[P0]]\n![[P{n + 1}]]") for n in range(6)]

    assert list_embed_titles(campaign, campaign.english, uids[0]) == [
        f"P{depth + 1}" for depth in range(MAX_EMBED_DEPTH)
    ]


def test_public_page_embeds_only_published_pages(campaign):
    session_uid = campaign.gm.run_command("session.start").uid
    mill_uid = create_page(campaign.gm, "Mill", "Damp.")
    create_page(campaign.gm, "Ford", "Unpublished.")
    page_uid = create_page(campaign.gm, "Road", "![[Mill]]\n![[Ford]]")
    root_url = publish_pages(campaign, session_uid, page_uid, mill_uid)

    page = get_soup(campaign.anonymous_client, f"{root_url}page/{page_uid}/")

    assert page.select_one(".prose").get_text(" ", strip=True) == "Mill Damp. Ford"


def test_contents_links_to_headings_of_long_page_only(campaign):
    text = "# One %%secret%%\n## Two\n# One\n"
    short_page, long_page = (
        get_soup(campaign.gm.client, campaign.build_url("journal_page", uid))
        for uid in (create_page(campaign.gm, text=text + body) for body in ("", "word " * 400))
    )

    assert not short_page.select(".page-contents")
    assert [link["href"] for link in long_page.select(".page-contents a")] == [
        f"#{heading['id']}" for heading in long_page.select(".prose :is(h1, h2)")
    ]


def test_link_reaches_scene_heading_in_book_vault_and_public_page(campaign):
    session_uid = campaign.gm.run_command("session.start").uid
    scene_uid = campaign.gm.run_command("scene.create", title="Mill").uid
    campaign.gm.run_command(
        "scene.edit", scene=scene_uid, title="Mill", description="## The cellar\nDamp."
    )
    campaign.gm.run_command("scene.open", scene=scene_uid)
    page_uid = create_page(campaign.gm, "Road", "[[Mill#the cellar|down]]")
    root_url = publish_pages(campaign, session_uid, page_uid)

    book = BeautifulSoup(download_book(campaign, campaign.english), "html.parser")
    public_page = get_soup(campaign.anonymous_client, f"{root_url}page/{page_uid}/")
    url, fragment = urldefrag(public_page.find("a", string="down")["href"])

    assert book.select_one(book.find("a", string="down")["href"]).text == "The cellar"
    assert get_soup(campaign.anonymous_client, url).find(id=fragment).text == "The cellar"
    note = download_vault(campaign, campaign.english)["Journal/Road.md"].decode()
    assert "[down](../Scenes/Mill.md#The%20cellar)" in note
