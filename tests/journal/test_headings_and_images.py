import pytest
from bs4 import BeautifulSoup
from django.db.migrations.loader import MigrationLoader

from campaigns.visibility import TABLE
from campaigns.write_tracking import allow_untracked_writes
from journal.image_backfill import backfill_page_images
from journal.models import PageImage
from tests.commands.journal import build_page_edit_fields, create_page
from tests.commands.sheets import build_image_upload
from tests.exports.test_renderers import download_book, download_vault
from tests.journal.test_links import get_link_redirect, list_backlinks, list_suggestions
from tests.journal.test_pages import get_status

FORD_TEXT = "[jump](#the-cellar)\n\n## The cellar\n\nDamp."


@pytest.fixture
def ford_uid(campaign):
    create_page(
        campaign.gm,
        "Road",
        "# The cellar\n[[Millers Ford#the cellar|down]] [[Millers Ford#Roof|up]]",
    )
    return create_page(campaign.gm, "Miller’s Ford", FORD_TEXT)


@pytest.mark.parametrize("name", ["Miller's Ford", "Millers Ford", "miller-s ford"])
def test_link_redirects_to_heading_with_any_apostrophe(campaign, ford_uid, name):
    url = campaign.build_url("journal_page", ford_uid)
    page = BeautifulSoup(campaign.english.get_html(url), "html.parser")
    fragment = f"#{page.select_one('.prose h2')['id']}"

    assert get_link_redirect(campaign, campaign.english, name) == url
    assert get_link_redirect(campaign, campaign.english, f"{name}#The Cellar") == url + fragment
    assert page.select_one(".prose a")["href"] == fragment


def test_name_without_apostrophe_is_searched_suggested_and_backlinked(campaign, ford_uid):
    html = campaign.english.get_html(campaign.build_url("search", q="Millers Ford"))

    assert "<mark>Miller’s</mark>" in html
    assert list_backlinks(campaign, campaign.english, ford_uid) == ["Road"]
    for query in ("millers", "ford"):
        assert list_suggestions(campaign, campaign.english, query) == ["Miller’s Ford"]


def test_link_prefers_name_that_contains_number_sign(campaign):
    create_page(campaign.gm, "Room")
    url = campaign.build_url("journal_page", create_page(campaign.gm, "Room #3"))

    assert get_link_redirect(campaign, campaign.english, "Room #3") == url
    assert get_link_redirect(campaign, campaign.english, "Room #3#Door") == f"{url}#heading-door"


def test_book_links_to_heading_of_named_page(campaign, ford_uid):
    book = BeautifulSoup(download_book(campaign, campaign.english), "html.parser")
    urls = {link.text: link["href"] for link in book.select(".prose a")}

    assert urls["down"] == urls["jump"]
    assert [heading.name for heading in book.select(urls["down"])] == ["h2"]
    assert urls["up"] == f"#journal_page-{ford_uid}"


def test_vault_links_to_heading_by_its_text(campaign, ford_uid):
    vault = repr(download_vault(campaign, campaign.english))

    assert "[down](../Journal/Miller%E2%80%99s%20Ford.md#The%20cellar)" in vault
    assert "[jump](#The%20cellar)" in vault


def test_image_with_brackets_in_label_is_served_and_exported(campaign):
    image_uid = campaign.gm.run_command("page.upload", picture=build_image_upload()).uid
    create_page(campaign.gm, "Map", f"![Map [old]](image:{image_uid})")
    vault = download_vault(campaign, campaign.english)

    assert get_status(campaign.english, campaign.build_url("image", image_uid)) == 200
    assert f"\n![Map \\[old\\]](../images/{image_uid}.webp)" in vault["Journal/Map.md"].decode()
    assert f"images/{image_uid}.webp" in vault


def test_backfill_page_images_authorizes_only_images_added_by_uploader(campaign):
    image_uids = [
        campaign.gm.run_command("page.upload", picture=build_image_upload()).uid for _ in range(2)
    ]
    for author, editor, image_uid in (
        (campaign.gm, campaign.english, image_uids[0]),
        (campaign.english, campaign.gm, image_uids[1]),
    ):
        page_uid = create_page(author, "Map", f"![Map [old]](image:{image_uid})")
        editor.run_command("page.edit", **build_page_edit_fields(page_uid, title="Chart"))
    expected_pairs = sorted(PageImage.objects.values_list("version", "image__uid"))
    campaign_id = PageImage.objects.first().campaign_id
    apps = MigrationLoader(None).project_state(("journal", "0005_add_former_paths")).apps

    with allow_untracked_writes():
        PageImage.objects.all().delete()
        backfill_page_images(apps, campaign_id, audience=TABLE)
        backfill_page_images(apps, campaign_id, audience=TABLE)

    assert sorted(PageImage.objects.values_list("version", "image__uid")) == expected_pairs
    assert [uid for _, uid in expected_pairs] == [image_uids[0]] * 2


@pytest.mark.parametrize(
    ("query", "expected_word"), [("Miller's", "Millers"), ("O’Hara's", "OHaras"), ("d'or", "d’or")]
)
def test_search_with_apostrophe_matches_whole_word_without_it(campaign, query, expected_word):
    create_page(campaign.gm, "Inns", "The Millers and the OHaras, at the Lion d’or.")
    create_page(campaign.gm, "Dormitory", "Beds.")

    html = campaign.english.get_html(campaign.build_url("search", q=query))

    assert f"<mark>{expected_word}</mark>" in html
    assert "mitory" not in html
