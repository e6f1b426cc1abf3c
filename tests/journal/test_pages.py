import pytest
from django.utils.http import urlencode
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns.commands import CommandRejectedError
from journal.diff import diff_texts
from journal.models import Page
from tests.commands.journal import build_page_edit_fields, create_page, get_latest_version_uid
from tests.commands.sheets import build_image_upload

THREE_PARAGRAPHS = "One.\n\nTwo.\n\nThree."
text_strategy = st.lists(st.sampled_from(["a", "b c", "d", "", "e f g"]), max_size=8).map("\n".join)


def get_status(seat_client, url):
    return seat_client.client.get(url).status_code


def get_page_text(page):
    return Page.objects.get(uid=page).text


@pytest.mark.parametrize(
    ("readers", "expected"),
    [
        ("table", [200, 200, 200, 200]),
        ("author", [200, 200, 404, 404]),
        ("gm", [200, 404, 404, 404]),
    ],
)
def test_page_and_images_are_visible_only_to_audience(campaign, readers, expected):
    image = campaign.gm.run_command("page.upload", picture=build_image_upload()).uid
    page = create_page(campaign.english)
    campaign.gm.run_command(
        "page.edit", **build_page_edit_fields(page, text=f"![A map](image:{image})")
    )
    campaign.gm.run_command("page.share", page=page, readers=readers)

    for name, uid in (("journal_page", page), ("journal_history", page), ("image", image)):
        assert [
            get_status(seat_client, campaign.build_url(name, uid))
            for seat_client in campaign.members
        ] == expected
    assert get_status(campaign.outsider, campaign.build_url("journal_page", page)) == 404


def test_referencing_secret_image_does_not_grant_access(campaign):
    image = campaign.gm.run_command("page.upload", picture=build_image_upload()).uid
    page = create_page(campaign.english, text=f"![](image:{image})")
    campaign.gm.run_command("page.edit", **build_page_edit_fields(page, title="Renamed"))

    assert get_status(campaign.english, campaign.build_url("image", image)) == 404
    assert get_status(campaign.gm, campaign.build_url("image", image)) == 200


def test_share_page_keeps_earlier_versions_secret(campaign):
    image = campaign.gm.run_command("page.upload", picture=build_image_upload()).uid
    page = create_page(campaign.gm, "The traitor", f"Orrin did it. ![](image:{image})", "gm")
    secret_version = get_latest_version_uid(page)
    campaign.gm.run_command(
        "page.edit", **build_page_edit_fields(page, title="The guide", text="He knows the way.")
    )
    campaign.gm.run_command("page.share", page=page, readers="table")

    history = campaign.english.get_html(campaign.build_url("journal_history", page))
    assert "He knows the way." in history
    assert not [word for word in ("Orrin", "traitor", secret_version) if word in history]
    for query in ({"version": secret_version}, {"against": secret_version}):
        assert (
            get_status(campaign.english, campaign.build_url("journal_history", page, **query))
            == 404
        )
    assert get_status(campaign.english, campaign.build_url("image", image)) == 404
    assert get_status(campaign.gm, campaign.build_url("image", image)) == 200
    assert get_status(campaign.english, campaign.build_url("link", to="The traitor")) == 200
    assert "Orrin" in campaign.gm.get_html(
        campaign.build_url("journal_history", page, version=secret_version)
    )
    with pytest.raises(CommandRejectedError, match="no longer there"):
        campaign.english.run_command("page.revert", page=page, version=secret_version)


def test_history_shows_word_diff_and_revert_restores_text(campaign):
    first_version = get_latest_version_uid(
        page := create_page(campaign.english, text="The wheel turns by night.")
    )
    campaign.french.run_command(
        "page.edit", **build_page_edit_fields(page, text="The wheel stops by night.")
    )

    assert "<del> turns</del><ins> stops</ins>" in campaign.gm.get_html(
        campaign.build_url("journal_history", page)
    )
    campaign.english.run_command("page.revert", page=page, version=first_version)
    assert get_page_text(page) == "The wheel turns by night."


def test_edit_page_merges_non_overlapping_edits(campaign):
    base_fields = build_page_edit_fields(
        page := create_page(campaign.english, text=THREE_PARAGRAPHS)
    )
    campaign.gm.run_command(
        "page.edit",
        **base_fields | {"text": THREE_PARAGRAPHS.replace("One", "Un"), "title": "Poème"},
    )
    campaign.english.run_command(
        "page.edit", **base_fields | {"text": THREE_PARAGRAPHS.replace("Three", "Drei")}
    )

    assert (get_page_text(page), Page.objects.get(uid=page).title) == (
        "Un.\n\nTwo.\n\nDrei.",
        "Poème",
    )


def test_edit_page_requires_confirmation_after_audience_widens(campaign):
    edit_fields = build_page_edit_fields(
        page := create_page(campaign.gm, readers="gm"), text="Orrin did it."
    )
    campaign.gm.run_command("page.share", page=page, readers="table")

    with pytest.raises(CommandRejectedError, match="changed while you were writing") as error:
        campaign.gm.run_command("page.edit", **edit_fields)
    assert error.value.dialog.new_readers == "table"
    campaign.gm.run_command("page.edit", **edit_fields, confirmed=error.value.dialog.version_uid)
    assert get_page_text(page) == "Orrin did it."


def test_deleted_page_is_hidden_until_restored(campaign):
    url = campaign.build_url("journal_page", page := create_page(campaign.english))
    command, fields = campaign.english.run_command("page.delete", page=page).undo

    assert get_status(campaign.french, url) == 404
    assert "The old mill" not in campaign.french.get_html(
        campaign.build_url("journal", shelf="deleted")
    )
    assert "The old mill" in campaign.english.get_html(
        campaign.build_url("journal", shelf="deleted")
    )
    campaign.english.run_command(command, **fields)
    assert "by night" in campaign.french.get_html(url)


def test_share_and_delete_page_require_author_or_gm(campaign):
    page = create_page(campaign.english)
    for seat_client, command, fields, reason in [
        (campaign.french, "page.delete", {}, "créé cette page"),
        (campaign.french, "page.share", {"readers": "author"}, "créé cette page"),
        (campaign.english, "page.share", {"readers": "gm"}, "Only the GM"),
        (campaign.spectator, "page.edit", build_page_edit_fields(page, text="Mine."), "only watch"),
    ]:
        with pytest.raises(CommandRejectedError, match=reason):
            seat_client.run_command(command, **{"page": page} | fields)
    assert "by night" in campaign.spectator.get_html(campaign.build_url("journal_page", page))


def test_create_page_limits_length_to_200_000_code_points(campaign):
    def post_page(text):
        body = urlencode({"title": "Long", "text": text, "readers": "table"})
        return campaign.english.client.post(
            campaign.build_url("do", "page.create"),
            body,
            content_type="application/x-www-form-urlencoded",
            headers={"Command-Id": f"{len(text):020}"},
        ).json()["answer"]

    assert len(get_page_text(post_page("𠮷" * 200_000)["uid"])) == 200_000
    assert "200000" in post_page("a" * 200_001)["refused"]


def test_journal_sorts_titles_ignoring_accents(campaign):
    for title in ("Zénith", "Écluse", "abbey"):
        create_page(campaign.english, title)

    html = campaign.french.get_html(campaign.build_url("journal", shelf="titles"))
    assert html.index("abbey") < html.index("Écluse") < html.index("Zénith")


@settings(derandomize=True)
@given(text_strategy, text_strategy)
def test_diff_texts_spans_reconstruct_new_text(before, after):
    spans = diff_texts(before, after)
    assert "".join(span.text for span in spans if span.status != "removed") == after
