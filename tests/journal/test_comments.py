"""A GM's `%%comments%%` on a page that players can view."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns.commands import CommandRejectedError
from journal.comment_merging import merge_comments
from journal.models import Page
from journal.page_text import parse_gm_source
from tests.archive.test_publishing import crawl_text, publish_session
from tests.commands.journal import build_page_edit_fields, create_page, get_latest_version_uid
from tests.commands.sheets import build_image_upload
from tests.exports.helpers import export_files
from tests.exports.test_renderers import download_book, download_vault
from tests.journal.test_links import list_backlinks
from tests.journal.test_pages import get_status

SOURCE = "It turns. %%Haunted by [[The miller]].%%\n\nBy night."


@pytest.fixture
def page_uid(campaign):
    return create_page(campaign.gm, text=SOURCE)


def edit_text(seat_client, page_uid, text, **fields):
    seat_client.run_command("page.edit", **build_page_edit_fields(page_uid, text=text, **fields))


@pytest.mark.parametrize("url_name", ["journal_page", "journal_edit", "journal_history"])
def test_page_views_show_comment_only_to_gm(campaign, page_uid, url_name):
    url = campaign.build_url(url_name, page_uid)
    impersonating_url = campaign.build_url(
        "journal_page", page_uid, **{"as": campaign.english.seat_uid}
    )

    assert "Haunted" in campaign.gm.get_html(url)
    for html in (campaign.english.get_html(url), campaign.gm.get_html(impersonating_url)):
        assert "It turns." in html
        assert "Haunted" not in html


def test_search_preview_and_backlinks_use_comment_only_for_gm(campaign, page_uid):
    miller_uid = create_page(campaign.gm, "The miller", "")

    for url in (
        campaign.build_url("search", q="haunt"),
        campaign.build_url("search", q="turns"),
        campaign.build_url("dialog", "preview", uid=page_uid),
    ):
        assert "miller" in campaign.gm.get_html(url)
        assert "miller" not in campaign.english.get_html(url)
    assert list_backlinks(campaign, campaign.gm, miller_uid) == ["The old mill"]
    assert list_backlinks(campaign, campaign.english, miller_uid) == []


def test_downloads_and_public_pages_omit_comment(campaign, page_uid):
    session_uid = campaign.gm.run_command("session.start").uid
    campaign.gm.run_command("session.end", session=session_uid)
    campaign.gm.run_command("publishing.choose", kind="page", subject=page_uid, chosen="on")

    for output in (
        export_files(campaign.uid, campaign.english.seat_uid),
        download_vault(campaign, campaign.english),
        download_book(campaign, campaign.english),
        crawl_text(campaign.anonymous_client, publish_session(campaign, session_uid)),
    ):
        assert "It turns." in repr(output)
        assert "Haunted" not in repr(output)
    assert "Haunted" in repr(export_files(campaign.uid, campaign.gm.seat_uid))
    note = download_vault(campaign, campaign.gm)["Journal/The old mill.md"].decode()
    assert "It turns. %%Haunted by The miller.%%" in note


def test_player_edit_and_revert_keep_comment(campaign, page_uid):
    first_version_uid = get_latest_version_uid(page_uid)

    edit_text(campaign.english, page_uid, "A mill.\n\nIt creaks.\n\nBy night.")
    edited_source = Page.objects.get().gm_text
    campaign.english.run_command("page.revert", page=page_uid, version=first_version_uid)

    assert edited_source == "A mill.\n\nIt creaks. %%Haunted by [[The miller]].%%\n\nBy night."
    assert Page.objects.get().gm_text == SOURCE


def test_player_conflict_dialog_omits_comment(campaign, page_uid):
    base = get_latest_version_uid(page_uid)
    edit_text(campaign.gm, page_uid, SOURCE.replace("turns", "burns"))

    with pytest.raises(CommandRejectedError, match="someone changed this") as error:
        edit_text(campaign.english, page_uid, "It creaks.\n\nBy night.", base=base)

    assert "burns" in repr(error.value.dialog)
    assert "Haunted" not in repr(error.value.dialog)


def test_comment_edit_needs_no_confirmation_and_merges_with_player_edit(campaign, page_uid):
    player_base = get_latest_version_uid(page_uid)
    edit_text(campaign.gm, page_uid, SOURCE.replace("Haunted", "Owned"))
    edit_text(campaign.gm, page_uid, SOURCE.replace("Haunted", "Built"))

    edit_text(campaign.english, page_uid, "It turns.\n\nBy day.", base=player_base)

    assert Page.objects.get().gm_text == "It turns. %%Built by [[The miller]].%%\n\nBy day."


def test_gm_edit_is_rejected_if_merge_would_turn_comment_into_text(campaign):
    page_uid = create_page(campaign.gm, text="a\nb\nc\nd\ne")
    base = get_latest_version_uid(page_uid)
    edit_text(campaign.english, page_uid, "```\na\nb\nc\nd\ne\n```")

    with pytest.raises(CommandRejectedError, match="comment"):
        edit_text(campaign.gm, page_uid, "a\nb\nc %%Haunted%%\nd\ne", base=base)


def test_image_in_comment_is_not_served_to_player_who_references_it(campaign):
    image_uid = campaign.gm.run_command("page.upload", picture=build_image_upload()).uid
    image, url = f"![](image:{image_uid})", campaign.build_url("image", image_uid)
    page_uid = create_page(campaign.gm, text=f"A map. %%{image}%%", readers="gm")
    campaign.gm.run_command("page.share", page=page_uid, readers="table")

    edit_text(campaign.english, page_uid, f"A map. {image}")
    assert (get_status(campaign.english, url), get_status(campaign.gm, url)) == (404, 200)

    edit_text(campaign.gm, page_uid, f"A map. %%{image}%%")
    edit_text(campaign.gm, page_uid, f"A map. {image}")
    assert get_status(campaign.english, url) == 200


def test_player_delimiters_stay_text_after_gm_save(campaign):
    page_uid = create_page(campaign.english, text="100%% sure")
    assert "100\\%% sure" in campaign.gm.get_html(campaign.build_url("journal_edit", page_uid))

    edit_text(campaign.gm, page_uid, "100\\%% sure %%No.%%")

    assert "<p>100%% sure</p>" in campaign.english.get_html(
        campaign.build_url("journal_page", page_uid)
    )


FRAGMENTS = ["%%", "%", "`", "\\", "\n```\n", "\n", "\n\n", " ", "one", "two", "three"]


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join))
def test_merge_comments_keeps_comments_secret_for_any_player_text(text):
    previous_source = "%%X1%%\none %%X2%% two\n\n%%\nX3\n\n```\n%%\n\nthree %%X4"

    merged = merge_comments(text, previous_source)

    assert merged.text == text
    assert all(f"X{number}" in merged.gm_text for number in range(1, 5))
    assert "X" not in parse_gm_source(merged.gm_text).text


@pytest.mark.parametrize(
    "code",
    ["- ```\n  a %% b\n\n  ```", "1. ~~~py\n   a %% b\n   ~~~", "- ```\n  a", "```\na\n```\t"],
)
def test_parse_gm_source_finds_comment_after_code_block(code):
    assert parse_gm_source(f"{code}\n\nIt turns. %%Haunted.%%").text == f"{code}\n\nIt turns."


def test_former_gm_draft_is_rejected_until_its_comments_are_removed(campaign, page_uid):
    campaign.gm.run_command("seat.pass_gm", seat=campaign.english.seat_uid)
    new_page_fields = {"title": "Notes", "text": SOURCE, "readers": "table"}

    with pytest.raises(CommandRejectedError, match="role has changed"):
        edit_text(campaign.gm, page_uid, SOURCE, written_as="gm")
    with pytest.raises(CommandRejectedError, match="role has changed"):
        campaign.gm.run_command("page.create", **new_page_fields, written_as="gm")
    edit_text(campaign.gm, page_uid, "It turns.\n\nBy day.", written_as="gm")

    assert Page.objects.get().gm_text == SOURCE.replace("night", "day")


def test_former_player_draft_keeps_comments_that_it_lacks(campaign, page_uid):
    campaign.gm.run_command("seat.pass_gm", seat=campaign.english.seat_uid)

    edit_text(campaign.english, page_uid, "It turns.\n\nBy day.", written_as="player")

    assert Page.objects.get().gm_text == SOURCE.replace("night", "day")


def test_former_player_draft_keeps_its_own_comments_secret(campaign, page_uid):
    campaign.gm.run_command("seat.pass_gm", seat=campaign.english.seat_uid)

    edit_text(campaign.english, page_uid, "It turns. %%Cursed.%%", written_as="player")

    page = Page.objects.get()
    assert page.text == "It turns."
    assert page.gm_text == "%%Haunted by [[The miller]].%%\n\nIt turns. %%Cursed.%%"
