import html
import re
from pathlib import Path
from urllib.parse import urljoin

import pytest
from django.urls import reverse

from archive.models import PublicLink
from campaigns.commands import CommandRejectedError, compute_version_token
from campaigns.models import Image
from campaigns.transactions import lock_campaign
from regard_site import demo
from sheets.selectors.characters import get_sheet
from tests.archive.session_fixture import SEAT_NAMES, SECRET_MARKER, SessionFixture
from tests.commands.journal import build_page_edit_fields
from tests.exports.helpers import create_seat_client
from tests.support.resolution_driver import ResolutionDriver


@pytest.fixture
def ended_session(campaign):
    return SessionFixture(campaign)


def crawl_responses(client, root_url):
    """Fetch every page and image reachable from `root_url`; return the responses by URL."""
    responses, pending_urls = {}, [root_url]
    while pending_urls:
        if (url := pending_urls.pop()) not in responses:
            response = responses[url] = client.get(url)
            assert response.status_code == 200, url
            if "html" in response["Content-Type"]:
                hrefs = re.findall(r'(?:href|src)="([^"]+)"', response.text)
                links = (urljoin(url, html.unescape(link)) for link in hrefs)
                pending_urls += [link for link in links if link.startswith(root_url)]
    return responses


def crawl_text(client, root_url):
    pages = crawl_responses(client, root_url).values()
    return "".join(page.text for page in pages if "html" in page["Content-Type"])


@pytest.mark.parametrize("signed_in", [False, True])
def test_public_pages_contain_story_and_no_private_data(campaign, ended_session, signed_in):
    root_url = ended_session.publish_all()

    text = crawl_text(campaign.gm.client if signed_in else campaign.anonymous_client, root_url)

    for phrase in ("We crossed.", "Worse nights.", "Do we cross?", "It was a bell.", "was here"):
        assert phrase in text
    for private_text in (
        SECRET_MARKER,
        "pizza",
        "/c/",
        campaign.uid,
        ended_session.secret_image,
        *SEAT_NAMES,
    ):
        assert private_text not in text
    gm_transcript = campaign.gm.get_html(ended_session.get_url(read="transcript"))
    for private_text in (SECRET_MARKER, "pizza", "/c/", campaign.uid, "Greta", "Edith"):
        assert private_text in gm_transcript


def test_selected_items_stay_private_until_link_is_created(campaign, ended_session):
    campaign.gm.run_command("publishing.choose_all", kind="session", chosen="on")
    preview = campaign.build_url("publishing_preview")

    assert "/read/" not in campaign.gm.get_html(campaign.build_url("publishing"))
    assert "Worse nights." in crawl_text(campaign.gm.client, preview)
    assert SECRET_MARKER not in crawl_text(campaign.gm.client, preview)
    for url in (preview, campaign.build_url("publishing")):
        assert campaign.english.client.get(url).status_code == 404
    assert campaign.anonymous_client.get(f"/read/{campaign.uid}/").status_code == 404
    assert SECRET_MARKER in campaign.gm.get_html(ended_session.get_url())


def test_unselected_items_are_neither_served_nor_linked(campaign, ended_session):
    root_url = ended_session.publish_all()
    campaign.gm.run_command("publishing.choose", kind="sheet", subject=campaign.ysolde_uid)
    campaign.gm.run_command("publishing.choose", kind="page", subject=ended_session.page)

    assert set(crawl_responses(campaign.anonymous_client, root_url)) == {
        root_url,
        f"{root_url}session/{ended_session.session}/",
    }
    assert "The whole sheet" not in crawl_text(campaign.anonymous_client, root_url)
    assert (
        campaign.anonymous_client.get(f"{root_url}sheet/{campaign.ysolde_uid}/").status_code == 404
    )


def test_link_in_truth_resolves_to_published_page(campaign, ended_session):
    campaign.add_truth(campaign.ysolde_uid, "Born at [[The old mill]]")
    root_url = ended_session.publish_all()

    sheet = campaign.anonymous_client.get(f"{root_url}sheet/{campaign.ysolde_uid}/").text

    assert (
        f'Born at <a class="named" href="{root_url}page/{ended_session.page}/">The old mill</a>'
        in sheet
    )


def test_link_to_heading_resolves_on_published_page(campaign, ended_session):
    fields = build_page_edit_fields(ended_session.page, text="## Cellar")
    campaign.gm.run_command("page.edit", **fields)
    campaign.add_truth(campaign.ysolde_uid, "Born in [[The old mill#Cellar]]")
    root_url = ended_session.publish_all()
    page_url = f"{root_url}page/{ended_session.page}/"

    sheet = campaign.anonymous_client.get(f"{root_url}sheet/{campaign.ysolde_uid}/").text

    assert f'href="{page_url}#heading-cellar"' in sheet
    assert '<h2 id="heading-cellar">' in campaign.anonymous_client.get(page_url).text


def test_revoke_public_link_permanently_disables_pages_and_images(campaign, ended_session):
    root_url = ended_session.publish_all()
    responses = crawl_responses(campaign.anonymous_client, root_url)
    assert any(page["Content-Type"] == "image/webp" for page in responses.values())
    assert all("no-store" in page["Cache-Control"] for page in responses.values())

    campaign.gm.run_command("publishing.close")

    assert ended_session.publish_all() != root_url
    assert {campaign.anonymous_client.get(url).status_code for url in responses} == {404}


def test_public_image_returns_404_when_file_is_missing(campaign, ended_session):
    page_url = f"{ended_session.publish_all()}page/{ended_session.page}/"
    query = {"image": ended_session.portrait}
    assert campaign.anonymous_client.get(page_url, query).status_code == 200

    Path(Image.objects.get(uid=ended_session.portrait).file.path).unlink()

    assert campaign.anonymous_client.get(page_url, query).status_code == 404


def test_image_is_public_only_while_published_page_shows_it(campaign, ended_session):
    root_url = ended_session.publish_all()
    page, session = (
        f"{root_url}page/{ended_session.page}/",
        f"{root_url}session/{ended_session.session}/",
    )

    assert campaign.anonymous_client.get(page, {"image": ended_session.portrait}).status_code == 200
    # A post in the session references `secret_image`, which belongs to a hidden character.
    for image in (ended_session.portrait, ended_session.secret_image):
        assert campaign.anonymous_client.get(session, {"image": image}).status_code == 404
    campaign.gm.run_command("page.share", page=ended_session.page, readers="gm")
    assert campaign.anonymous_client.get(page, {"image": ended_session.portrait}).status_code == 404
    for image in (ended_session.portrait, ended_session.secret_image):
        assert campaign.gm.client.get(campaign.build_url("image", image)).status_code == 200


@pytest.mark.parametrize("command", ["scene.hide", "scene.limit"])
def test_public_pages_omit_hidden_or_limited_scene(campaign, ended_session, command):
    root_url = ended_session.publish_all()

    campaign.gm.run_command(command, scene=campaign.scene_uid, seats=[campaign.english.seat_uid])

    for phrase in ("The high pass", "A horn sounds", "Do we cross?"):
        assert phrase in campaign.gm.get_html(ended_session.get_url())
        assert phrase not in crawl_text(campaign.anonymous_client, root_url)


def test_public_pages_omit_truth_made_secret(campaign, ended_session):
    root_url = ended_session.publish_all()
    truths = get_sheet(campaign.english.build_context(), campaign.ysolde_uid).truths
    assert all(truth.wording in crawl_text(campaign.anonymous_client, root_url) for truth in truths)

    for truth in truths:
        campaign.english.run_command(
            "truth.secrecy", character=campaign.ysolde_uid, entry=truth.id, secrecy=1
        )

    text = crawl_text(campaign.anonymous_client, root_url)
    assert "Knows every pass" not in text
    assert "Injured leg" not in text
    assert "Do we cross?" in text
    gm_sheet = campaign.gm.get_html(campaign.build_url("sheet", campaign.ysolde_uid))
    assert all(truth.wording in gm_sheet for truth in truths)


@pytest.mark.parametrize("change", ["reworded", "removed"])
def test_public_pages_omit_secret_truth_after_rewording_or_removal(campaign, ended_session, change):
    root_url = ended_session.publish_all()
    truth = get_sheet(campaign.english.build_context(), campaign.ysolde_uid).truths[-1]
    truth_fields = {"character": campaign.ysolde_uid, "entry": truth.id}
    assert truth.wording == "Injured leg"

    campaign.english.run_command(
        "truth.edit", **truth_fields, seen=compute_version_token(truth), wording="Lame", secrecy=1
    )
    if change == "removed":
        campaign.english.run_command("truth.remove", **truth_fields)

    assert "Injured leg" not in crawl_text(campaign.anonymous_client, root_url)
    assert "Injured leg" in campaign.gm.get_html(ended_session.get_url())


def test_bet_on_hidden_scene_truth_is_redacted(campaign):
    session = campaign.gm.run_command("session.start").uid
    truth = campaign.gm.run_command(
        "scene_truth.add", scene=campaign.scene_uid, wording="The guide was paid"
    ).uid
    play = ResolutionDriver(campaign, focus="Do we cross?")
    play.run_command(campaign.gm, "bet.add", side=1, truth=truth)
    play.throw_and_reveal(4).run_command(campaign.gm, "resolution.settle")
    campaign.gm.run_command("session.end", session=session)
    preview = campaign.build_url("publishing_preview", "session", session)
    assert "The guide was paid" in campaign.gm.get_html(preview)

    campaign.gm.run_command("scene_truth.hide", truth=truth)

    assert "The guide was paid" not in campaign.gm.get_html(preview)
    assert "A secret" in campaign.gm.get_html(preview)


def test_set_item_published_rejects_secret_items_and_running_sessions(campaign, ended_session):
    running_session = campaign.gm.run_command("session.start").uid

    for kind, subject in (
        ("session", running_session),
        ("sheet", ended_session.villain),
        ("page", ended_session.secret_page),
    ):
        with pytest.raises(CommandRejectedError, match="can be published"):
            campaign.gm.run_command("publishing.choose", kind=kind, subject=subject, chosen="on")


def test_public_link_returns_404_for_deleted_campaign(campaign, ended_session):
    root_url = ended_session.publish_all()

    with lock_campaign(campaign.uid) as context:
        context.update_campaign(deleted_at="2020-01-01T00:00Z")

    assert campaign.anonymous_client.get(root_url).status_code == 404


@pytest.mark.parametrize("url_suffix", ["x/y/", "?image=x", "?from=%00", "session/nothing/"])
def test_public_page_returns_404_for_invalid_url(campaign, url_suffix):
    campaign.gm.run_command("publishing.open")
    root_url = re.search(r"/read/\w+/", campaign.gm.get_html(campaign.build_url("publishing")))[0]

    assert campaign.anonymous_client.get(root_url + url_suffix).status_code == 404


def test_demo_has_selected_items_but_no_public_link(db):
    stage = demo.create_demo_campaign()

    preview = crawl_text(
        create_seat_client(stage.uid, stage.gm.seat.uid).client,
        reverse("publishing_preview", args=[stage.uid]),
    )

    assert "It was already dusk" in preview
    assert "Twelve days" in preview
    assert "keep your salt" in preview
    assert "Someone" in preview
    assert "frayed the rope" not in preview
    assert not PublicLink.objects.exists()
    assert "frayed the rope" in create_seat_client(stage.uid, stage.gm.seat.uid).get_html(
        reverse("search", args=[stage.uid], query={"q": "frayed"})
    ).replace("</mark>", "")


def publish_session(campaign, session):
    campaign.gm.run_command("publishing.choose", kind="session", subject=session, chosen="on")
    campaign.gm.run_command("publishing.open")
    return reverse("public", args=[PublicLink.objects.get().token])


def test_resuming_session_unpublishes_it(campaign):
    session = campaign.gm.run_command("session.start").uid
    campaign.gm.run_command("session.end", session=session)
    root_url = publish_session(campaign, session)
    campaign.gm.run_command("session.resume", session=session)
    campaign.gm.run_command("post.write", text="Played later")
    campaign.gm.run_command("session.end", session=session)
    assert "Played later" not in crawl_text(campaign.anonymous_client, root_url)
    assert "Played later" in campaign.gm.get_html(campaign.build_url("chronicle_session", session))


def test_public_bet_is_masked_if_sheet_is_hidden_or_was_never_shown(campaign):
    session, play = campaign.gm.run_command("session.start").uid, ResolutionDriver(campaign)
    for sheet, wording in (
        (campaign.ysolde_uid, "Good boots"),
        (campaign.create_character("Wolf"), "Long teeth"),
    ):
        play.run_command(
            campaign.gm, "bet.add", side=0, sheet=sheet, truth=campaign.add_truth(sheet, wording)
        )
    play.throw_and_reveal(2, 3)
    campaign.gm.run_command("session.end", session=session)
    campaign.gm.run_command("character.hide", character=campaign.ysolde_uid)
    public_text = crawl_text(campaign.anonymous_client, publish_session(campaign, session))
    assert ("Good boots" in public_text, "Long teeth" in public_text) == (False, False)
    assert "Long teeth" in campaign.english.get_html(campaign.build_url("table"))


def test_public_story_omits_who_accepted_consequence(campaign):
    session, play = (
        campaign.gm.run_command("session.start").uid,
        campaign.resolution.throw_and_reveal(2, 4, 1),
    )
    consequence_fields = {"place": "sheet", "character": campaign.ysolde_uid, "wording": "Scarred"}
    uid = play.run_command(campaign.gm, "consequence.write", **consequence_fields).uid
    campaign.gm.run_command("consequence.accept", consequence=uid)
    campaign.gm.run_command("session.end", session=session)
    public_text = crawl_text(campaign.anonymous_client, publish_session(campaign, session))
    assert ("Scarred" in public_text, "Written by" in public_text) == (True, False)
