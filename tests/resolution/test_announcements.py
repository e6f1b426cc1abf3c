"""Hiding an object hides its announcement, and revealing it again brings that back."""

import pytest

from campaigns.access import ViewContext
from campaigns.models import Event, Image
from campaigns.visibility import PUBLIC
from resolution.models import Scene
from sheets.selectors.characters import list_visible_characters
from tests.commands.sheets import build_image_upload
from tests.exports.helpers import create_seat_client, export_files, import_files, read_zip_members
from tests.support.scenes import add_cast_member, add_handout, add_scene_truth, create_scene


def list_public_events(campaign):
    context = ViewContext(campaign.gm.build_context().snapshot, PUBLIC)
    return list(context.query_visible(Event).order_by("pk").values_list("uid", "session"))


def list_visible_names(seat_client):
    return [character.name for character in list_visible_characters(seat_client.build_context())]


def start_next_session(campaign, session_uid):
    campaign.gm.run_command("session.end", session=session_uid)
    campaign.gm.run_command("session.start")


def add_hidden_truth(campaign, scene_uid):
    return add_scene_truth(campaign, scene_uid, hidden="on")


@pytest.mark.parametrize(
    ("prefix", "field", "add_item", "text"),
    [
        ("handout", "handout", add_handout, "The sealed letter"),
        ("scene_truth", "truth", add_hidden_truth, "The guide was paid"),
        ("cast", "member", add_cast_member, "The toll keeper"),
    ],
)
def test_reveal_after_hide_restores_past_session(campaign, prefix, field, add_item, text):
    session_uid = campaign.gm.run_command("session.start").uid
    fields = {field: add_item(campaign, campaign.scene_uid)}
    campaign.gm.run_command(f"{prefix}.reveal", **fields)
    start_next_session(campaign, session_uid)
    url = campaign.build_url("chronicle_session", session_uid)
    public_events = list_public_events(campaign)

    campaign.gm.run_command(f"{prefix}.hide", **fields)
    assert text not in campaign.english.get_html(url)
    assert len(list_public_events(campaign)) == len(public_events) - 1

    campaign.gm.run_command(f"{prefix}.reveal", **fields)
    assert text in campaign.english.get_html(url)
    assert list_public_events(campaign) == public_events


@pytest.mark.parametrize("commands", [[], ["scene.close"], ["scene.close", "scene.archive"]])
def test_undo_hide_restores_state_and_order_of_scenes(campaign, commands):
    scene_uid = create_scene(campaign, live="on")
    campaign.gm.run_command("cast.reveal", member=add_cast_member(campaign, scene_uid))
    create_scene(campaign, "The ford", live="on", beside="on")
    for command in commands:
        campaign.gm.run_command(command, scene=scene_uid)
    scenes = Scene.objects.order_by("pk").values("state", "audience", "opened_at", "archived")
    expected = list(scenes.all()), list_public_events(campaign), ["The toll keeper"]

    command, fields = campaign.gm.run_command("scene.hide", scene=scene_uid).undo
    campaign.gm.run_command(command, **fields)

    names = list_visible_names(campaign.english)
    assert (list(scenes.all()), list_public_events(campaign), names) == expected


def test_open_after_hide_restores_scene_with_its_cast_and_session(campaign):
    session_uid = campaign.gm.run_command("session.start").uid
    scene_uid = create_scene(campaign, live="on")
    campaign.gm.run_command("cast.reveal", member=add_cast_member(campaign, scene_uid))
    add_cast_member(campaign, scene_uid, "The assassin")
    start_next_session(campaign, session_uid)
    public_events = list_public_events(campaign)

    command, fields = campaign.gm.run_command("scene.hide", scene=scene_uid).undo
    assert list_visible_names(campaign.english) == []
    assert len(list_public_events(campaign)) == len(public_events) - 2

    campaign.gm.run_command(command, **fields)
    assert list_visible_names(campaign.english) == ["The toll keeper"]
    assert list_public_events(campaign) == public_events
    assert Scene.objects.get(uid=scene_uid).session.uid == session_uid


def test_show_after_hide_restores_character_arrival(campaign):
    character_uid = campaign.ysolde_uid
    public_events = list_public_events(campaign)

    campaign.gm.run_command("character.hide", character=character_uid)
    assert list_public_events(campaign) == public_events[:-1]

    campaign.gm.run_command("character.show", character=character_uid)
    assert list_public_events(campaign) == public_events


def test_undo_remove_restores_revealed_cast_member(campaign):
    member_uid = add_cast_member(campaign, campaign.scene_uid)
    campaign.gm.run_command("cast.reveal", member=member_uid)
    url = campaign.build_url("scene", campaign.scene_uid)

    command, fields = campaign.gm.run_command("cast.remove", member=member_uid).undo
    assert "The toll keeper" not in campaign.english.get_html(url)
    campaign.gm.run_command(command, **fields)
    assert "The toll keeper" in campaign.english.get_html(url)

    campaign.gm.run_command("cast.hide", member=member_uid)
    assert list_visible_names(campaign.english) == []
    assert "The toll keeper" not in campaign.english.get_html(campaign.build_url("table"))


@pytest.mark.parametrize("is_imported", [False, True])
def test_hide_scene_hides_announcement_of_removed_truth(campaign, is_imported):
    truth_uid = add_hidden_truth(campaign, campaign.scene_uid)
    gm, player = campaign.gm, campaign.english
    gm.run_command("scene_truth.reveal", truth=truth_uid)
    gm.run_command("scene_truth.remove", truth=truth_uid)
    if is_imported:
        imported_uid = import_files(export_files(campaign.uid))
        gm, player = (create_seat_client(imported_uid, seat.seat_uid) for seat in (gm, player))
    announcements = player.build_context().query_visible(Event).filter(kind="scene_truth.revealed")
    assert announcements.exists()

    gm.run_command("scene.hide", scene=campaign.scene_uid)

    assert not announcements.exists()


def test_visible_copy_of_character_is_announced(campaign):
    copy_uid = campaign.english.run_command("character.copy", character=campaign.ysolde_uid).uid

    announcements = campaign.spectator.build_context().query_visible(Event)
    assert announcements.filter(kind="character.arrived", character=copy_uid).exists()


def test_impersonating_gm_can_load_image_of_prepared_scene(campaign):
    scene_uid = campaign.gm.run_command("scene.create", title="The crypt").uid
    campaign.gm.run_command(
        "scene.edit", scene=scene_uid, title="The crypt", image=build_image_upload()
    )
    image_url = campaign.build_url("image", Image.objects.get().uid)

    assert campaign.gm.client.get(f"{image_url}?as={campaign.english.seat_uid}").status_code == 200
    assert campaign.english.client.get(image_url).status_code == 404


@pytest.mark.parametrize("owner", ["scene", "handout"])
def test_impersonated_export_omits_previewed_image_until_scene_opens(campaign, owner):
    scene_uid = campaign.gm.run_command("scene.create", title="The crypt").uid
    image = build_image_upload()
    if owner == "scene":
        campaign.gm.run_command("scene.edit", scene=scene_uid, title="The crypt", image=image)
    else:
        handout_uid = add_handout(campaign, scene_uid, image=image)
        campaign.gm.run_command("handout.reveal", handout=handout_uid)
    query = {"as": campaign.english.seat_uid}

    def count_exported_images():
        response = campaign.gm.client.get(campaign.build_url("download_archive", **query))
        return sum(name.endswith(".webp") for name in read_zip_members(b"".join(response)))

    image_url = campaign.build_url("image", Image.objects.get().uid, **query)
    assert campaign.gm.client.get(image_url).status_code == 200
    assert count_exported_images() == 0
    campaign.gm.run_command("scene.open", scene=scene_uid)
    assert count_exported_images() == 1
