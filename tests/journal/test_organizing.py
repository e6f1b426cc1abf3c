"""Folders, tags and aliases, and the commands that act on many pages."""

import pytest
from bs4 import BeautifulSoup

from campaigns.commands import CommandRejectedError
from journal.models import Page
from tests.commands.journal import build_page_edit_fields, create_page, describe_page
from tests.commands.sheets import build_image_upload
from tests.exports.test_renderers import download_vault
from tests.journal.test_links import get_link_redirect, list_backlinks, list_suggestions
from tests.journal.test_pages import get_status


def create_filed_page(seat_client, path, text="", readers="table", **metadata):
    folder, _slash, title = path.rpartition("/")
    page_uid = create_page(seat_client, title, text, readers)
    return describe_page(seat_client, page_uid, folder=folder, **metadata)


def list_column(name):
    return list(Page.objects.order_by("pk").values_list(name, flat=True))


def select_texts(campaign, seat_client, selector, **query):
    page = BeautifulSoup(
        seat_client.get_html(campaign.build_url("journal", **query)), "html.parser"
    )
    return [element.get_text(" ", strip=True) for element in page.select(selector)]


def run_undo(seat_client, result):
    seat_client.run_command(result.undo[0], **result.undo[1])


def test_listing_counts_only_folders_and_tags_of_visible_pages(campaign):
    create_filed_page(campaign.gm, "Places/North/Ford", tags="#River, river")
    create_filed_page(campaign.gm, "Places/Lair/Cave", readers="gm", tags="river, trap")
    create_filed_page(campaign.gm, "Places 2/Weir")

    selector = ".journal-navigation a, .page-card h2"
    assert select_texts(campaign, campaign.english, selector, folder="Places") == [
        *["All pages 2", "Places 1", "North 1", "Places 2 1", "river 1", "Ford"]
    ]
    assert {"Lair 1", "trap 1"} < set(select_texts(campaign, campaign.gm, "a", folder="Places"))
    assert select_texts(campaign, campaign.gm, ".page-card h2", tag="river") == ["Cave", "Ford"]
    dialog_url = campaign.build_url("dialog", "folder-rename", folder="Places/Lair")
    assert [get_status(seat, dialog_url) for seat in (campaign.gm, campaign.english)] == [200, 404]


def test_path_selects_among_pages_with_same_title(campaign):
    paths = ["Notes", "Sartar/Notes", "Old/Sartar/Notes", "Old/Tarsh/Notes", "Old/And/or"]
    uids = [create_filed_page(campaign.gm, path) for path in paths[:-1]]
    uids.append(describe_page(campaign.gm, create_page(campaign.gm, "And/or"), folder="Old"))
    create_page(campaign.gm, "Road", "See [[tarsh/notes#Top]].")

    names = ["/Notes", "sartar/notes", "Old/Sartar/Notes", "Tarsh/Notes", "Old/And/or"]
    assert [get_link_redirect(campaign, campaign.english, name) for name in names] == [
        campaign.build_url("journal_page", uid) for uid in uids
    ]
    assert get_link_redirect(campaign, campaign.english, "Notes") is None
    assert list_backlinks(campaign, campaign.english, uids[3]) == ["Road"]
    assert list_backlinks(campaign, campaign.english, uids[1]) == []
    assert set(list_suggestions(campaign, campaign.english, "not")) == {"/Notes", *paths[1:4]}


def test_alias_is_linked_suggested_searched_and_backlinked(campaign):
    page_uid = create_filed_page(campaign.gm, "Ysolde", aliases="The Keeper\nRoad")
    road_uid = create_page(campaign.gm, "Road", "Ask [[the keeper]].")
    create_filed_page(campaign.gm, "Margrave", readers="gm", aliases="The Keen")

    assert [
        get_link_redirect(campaign, campaign.english, name) for name in ("the keeper", "Road")
    ] == [campaign.build_url("journal_page", uid) for uid in (page_uid, road_uid)]
    assert list_suggestions(campaign, campaign.english, "kee") == ["The Keeper"]
    assert set(list_suggestions(campaign, campaign.gm, "kee")) == {"The Keeper", "The Keen"}
    assert list_backlinks(campaign, campaign.english, page_uid) == ["Road"]
    search_url = campaign.build_url("search", q="keeper", kind="pages")
    assert "Ysolde" in campaign.english.get_html(search_url)


def test_folder_rename_keeps_links_and_skips_hidden_pages(campaign):
    page_uid = create_filed_page(campaign.gm, "Places/North/Ford")
    create_filed_page(campaign.gm, "Places/Cave", readers="gm")
    create_filed_page(campaign.gm, "Places 2/Ford", "See [[Places/North/Ford]].")

    result = campaign.english.run_command(
        "folder.rename", previous_folder="Places", folder=" A / B/"
    )

    assert list_column("folder") == ["A/B/North", "Places", "Places 2"]
    expected_url = campaign.build_url("journal_page", page_uid)
    assert get_link_redirect(campaign, campaign.french, "Places/North/Ford") == expected_url
    assert list_backlinks(campaign, campaign.french, page_uid) == ["Ford"]
    run_undo(campaign.english, result)
    assert list_column("folder") == ["Places/North", "Places", "Places 2"]


def test_secret_former_folder_does_not_resolve_for_player(campaign):
    page_uid = create_filed_page(campaign.gm, "Traitors/Orrin", readers="gm")
    campaign.gm.run_command("pages.move", pages=[page_uid], folder="Friends")
    campaign.gm.run_command("page.share", page=page_uid, readers="table")

    assert get_link_redirect(campaign, campaign.gm, "Traitors/Orrin")
    assert get_link_redirect(campaign, campaign.english, "Traitors/Orrin") is None


@pytest.mark.parametrize(
    ("command", "fields", "column", "expected"),
    [
        ("pages.move", {"folder": ""}, "folder", ["", "", "C"]),
        ("pages.tag", {"tags": "Y"}, "tags", [["x", "y"], ["y"], ["x"]]),
        ("pages.tag", {"tags": "x", "remove": "on"}, "tags", [[], [], ["x"]]),
        ("pages.share", {"readers": "gm"}, "audience", ["@gm", "@gm", "@table"]),
    ],
)
def test_bulk_command_changes_selection_and_is_undone(campaign, command, fields, column, expected):
    pages = [("A/One", "x"), ("A/B/Two", ""), ("C/Three", "x")]
    uids = [create_filed_page(campaign.gm, path, tags=tags) for path, tags in pages]
    original_values = list_column(column)

    result = campaign.gm.run_command(command, pages=uids[:2], **fields)
    assert list_column(column) == expected

    run_undo(campaign.gm, result)
    assert list_column(column) == original_values


def test_folder_share_reveals_images_and_skips_private_pages(campaign):
    image_uid = campaign.gm.run_command("page.upload", picture=build_image_upload()).uid
    create_filed_page(campaign.gm, "A/B/Map", f"![](image:{image_uid})", "gm")
    create_filed_page(campaign.english, "A/Diary", readers="author")
    create_filed_page(campaign.gm, "AB/Plot", readers="gm")

    campaign.gm.run_command("pages.share", all_matching="on", in_folder="A", readers="table")

    assert select_texts(campaign, campaign.french, ".page-card h2") == ["Map"]
    assert get_status(campaign.french, campaign.build_url("image", image_uid)) == 200


def test_undone_share_leaves_no_version_for_players(campaign):
    page_uid = create_page(campaign.gm, text="Spoiler", readers="gm")
    run_undo(campaign.gm, campaign.gm.run_command("pages.share", pages=[page_uid], readers="table"))
    campaign.gm.run_command("page.edit", **build_page_edit_fields(page_uid, text="Harmless"))
    campaign.gm.run_command("page.share", page=page_uid, readers="table")

    html = campaign.english.get_html(campaign.build_url("journal_history", page_uid))

    assert "Harmless" in html
    assert "Spoiler" not in html


@pytest.mark.parametrize(
    ("command", "fields", "message"),
    [
        ("pages.share", {"readers": "author"}, "Only its author"),
        ("pages.undo", {"changes": '[[{"readers": "author"}, ["UID"]]]'}, "Only its author"),
        ("pages.undo", {"changes": '[[{"folder": "\\u0000"}, ["UID"]]]'}, "out of date"),
        ("pages.move", {"pages": [], "folder": "A"}, "no longer there"),
        ("pages.tag", {"tags": ",".join(map(str, range(30)))}, "30 tags"),
        ("pages.tag", {"tags": "x" * 61}, "60 characters"),
        ("folder.rename", {"previous_folder": "A", "folder": "x" * 399}, "400 characters"),
    ],
)
def test_bulk_command_rejects_invalid_or_unauthorized_change(campaign, command, fields, message):
    page_uid = create_filed_page(campaign.gm, "A/B/One", tags="x")
    if "changes" in fields:
        fields = {"changes": fields["changes"].replace("UID", page_uid)}

    with pytest.raises(CommandRejectedError, match=message):
        campaign.english.run_command(command, **{"pages": [page_uid]} | fields)


def test_vault_has_directories_front_matter_and_relative_links(campaign):
    image_uid = campaign.gm.run_command("page.upload", picture=build_image_upload()).uid
    create_page(campaign.gm, "Road")
    text = f"![[Road]]\n\n![](image:{image_uid})"
    create_filed_page(campaign.gm, "Places/N:rth/Ford", text, tags="river", aliases="No: yes")

    note = download_vault(campaign, campaign.english)["Journal/Places/N rth/Ford.md"].decode()

    assert note == (
        "---\naliases:\n- 'No: yes'\ntags:\n- river\n---\n\n# Ford\n\n"
        f"![Road](../../../Journal/Road.md)\n\n![](../../../images/{image_uid}.webp)\n\n"
    )


def test_search_offers_matching_tags_of_visible_pages(campaign):
    create_filed_page(campaign.gm, "Ford", tags="rivière, road")
    create_filed_page(campaign.gm, "Lair", readers="gm", tags="rivière, rival")

    def list_tag_links(seat_client):
        html = seat_client.get_html(campaign.build_url("search", q="riv"))
        return [link.text for link in BeautifulSoup(html, "html.parser").select('a[href*="?tag="]')]

    assert list_tag_links(campaign.gm) == ["#rivière 2 pages", "#rival 1 page"]
    assert list_tag_links(campaign.english) == ["#rivière 1 page"]
