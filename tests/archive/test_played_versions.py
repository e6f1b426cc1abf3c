"""An ended session keeps its scenes as they were played."""

from types import SimpleNamespace

import pytest

from archive.publishing.rendering import PublicPageLocation, get_rendered_public_page
from campaigns.models import Image
from tests.exports.test_renderers import download_book, download_vault
from tests.support.scenes import add_handout, add_scene_truth, build_image_upload, create_scene

PLAYED_TEXTS = ("Old title", "Old description", "Old letter")


@pytest.fixture
def played(campaign):
    gm = campaign.gm
    session = gm.run_command("session.start").uid
    scene = create_scene(campaign, "Old title", description="Old description", live="on")
    gm.run_command("scene.edit", scene=scene, title="Old title", image=build_image_upload())
    handout = add_handout(campaign, scene, text="Old letter")
    gm.run_command("handout.reveal", handout=handout)
    truth = add_scene_truth(campaign, scene, "Old truth")
    gm.run_command("session.end", session=session)
    return SimpleNamespace(session=session, scene=scene, handout=handout, truth=truth)


def edit_content(campaign, played, prefix="New"):
    run_command = campaign.gm.run_command
    texts = {"title": f"{prefix} title", "description": f"{prefix} description"}
    run_command("scene.edit", scene=played.scene, remove_image="on", **texts)
    run_command("handout.edit", handout=played.handout, title="Letter", text=f"{prefix} letter")
    run_command("scene_truth.edit", truth=played.truth, wording=f"{prefix} truth")


def get_session_html(campaign, session_uid, seat_client=None):
    url = campaign.build_url("chronicle_session", session_uid)
    return (seat_client or campaign.english).get_html(url)


def test_edits_leave_ended_session_book_and_vault_unchanged(campaign, played):
    image_uid = Image.objects.get().uid

    edit_content(campaign, played, "Interim")
    edit_content(campaign, played)

    html, book = (
        get_session_html(campaign, played.session),
        download_book(campaign, campaign.english),
    )
    story = download_vault(campaign, campaign.english)["Story/001 Session 1.md"].decode()
    for content in (html, book, story):
        assert all(text in content for text in PLAYED_TEXTS)
        assert "New title" not in content
    assert "Old truth" in book
    assert image_uid in html
    assert campaign.english.client.get(campaign.build_url("image", image_uid)).status_code == 200
    assert "Old title" in campaign.english.get_html(campaign.build_url("chronicle"))


def test_edits_leave_published_session_unchanged(campaign, played):
    campaign.gm.run_command(
        "publishing.choose", kind="session", subject=played.session, chosen="on"
    )
    location = PublicPageLocation("/", "session", played.session)
    image_uid = Image.objects.get().uid

    edit_content(campaign, played)

    page = get_rendered_public_page(campaign.gm.build_context().snapshot, location)
    assert all(text in page.html for text in PLAYED_TEXTS)
    assert list(page.images) == [image_uid]


def test_each_session_keeps_its_own_version(campaign, played):
    edit_content(campaign, played, "Interim")
    session_uid = campaign.gm.run_command("session.start").uid
    campaign.gm.run_command("scene.close", scene=played.scene)
    campaign.gm.run_command("scene.open", scene=played.scene)
    campaign.gm.run_command("session.end", session=session_uid)

    edit_content(campaign, played)

    assert "Old description" in get_session_html(campaign, played.session)
    assert "Interim description" in get_session_html(campaign, session_uid)


def test_hidden_scene_leaves_ended_session(campaign, played):
    image_url = campaign.build_url("image", Image.objects.get().uid)
    edit_content(campaign, played)

    campaign.gm.run_command("scene.hide", scene=played.scene)

    content = get_session_html(campaign, played.session) + download_book(campaign, campaign.english)
    assert not any(text in content for text in (*PLAYED_TEXTS, "Old truth"))
    assert campaign.english.client.get(image_url).status_code == 404
    assert "Old description" in get_session_html(campaign, played.session, campaign.gm)


def test_text_replaced_in_limited_scene_stays_with_its_audience(campaign, played):
    campaign.gm.run_command("scene.limit", scene=played.scene, seats=[campaign.english.seat_uid])
    edit_content(campaign, played)

    campaign.gm.run_command("scene.limit", scene=played.scene, whole_table="on")

    assert "Old description" in get_session_html(campaign, played.session)
    assert "Old description" not in get_session_html(campaign, played.session, campaign.french)


def test_text_replaced_while_hidden_does_not_return_with_scene(campaign, played):
    campaign.gm.run_command("scene.hide", scene=played.scene)
    edit_content(campaign, played)

    campaign.gm.run_command("scene.open", scene=played.scene)

    assert "New description" in get_session_html(campaign, played.session)


@pytest.mark.parametrize(
    ("command", "field"), [("scene.update_past", "scene"), ("session.resume", "session")]
)
def test_command_erases_played_versions_and_their_images(campaign, played, command, field):
    edit_content(campaign, played)

    campaign.gm.run_command(command, **{field: getattr(played, field)})

    book = download_book(campaign, campaign.english)
    assert all(f"New {name}" in book for name in ("title", "description", "letter", "truth"))
    assert not any(text in book for text in (*PLAYED_TEXTS, "Old truth"))
    assert not Image.objects.exists()
