"""Portraits, scene pictures and handouts in the story."""

from bs4 import BeautifulSoup

from tests.support.scenes import add_handout, build_image_upload, create_scene


def get_story(campaign, seat_client):
    html = seat_client.get_html(campaign.build_url("table"))
    return BeautifulSoup(html, "html.parser").select_one("#entries")


def list_texts(campaign, seat_client, selector):
    elements = get_story(campaign, seat_client).select(selector)
    return [element.get_text(strip=True) for element in elements]


def create_hidden_speaker(campaign):
    character_uid = campaign.create_character("The stranger")
    campaign.gm.run_command(
        "character.portrait", character=character_uid, picture=build_image_upload()
    )
    return character_uid


def test_portrait_is_replaced_by_initial_when_character_is_hidden(campaign):
    character_uid = create_hidden_speaker(campaign)
    campaign.gm.run_command("character.show", character=character_uid)
    campaign.gm.run_command("post.write", character=character_uid, text="Halt.")
    portrait_url = get_story(campaign, campaign.english).select_one("img.avatar")["src"]
    assert campaign.english.client.get(portrait_url).status_code == 200

    campaign.gm.run_command("character.hide", character=character_uid)

    assert get_story(campaign, campaign.gm).select_one("img.avatar")["src"] == portrait_url
    assert get_story(campaign, campaign.english).select_one(".avatar")["data-initial"] == "T"


def test_portrait_is_omitted_from_post_written_while_character_was_hidden(campaign):
    character_uid = create_hidden_speaker(campaign)
    campaign.gm.run_command("post.write", character=character_uid, text="Halt.")
    campaign.gm.run_command("character.show", character=character_uid)
    campaign.gm.run_command("post.write", character=character_uid, text="Hail.")

    avatars = get_story(campaign, campaign.english).select(".avatar")

    assert [avatar.name for avatar in avatars] == ["span", "img"]


def test_handout_is_inline_only_while_revealed(campaign):
    handout_uid = add_handout(
        campaign, campaign.scene_uid, text="Come alone.", image=build_image_upload()
    )
    campaign.gm.run_command("handout.reveal", handout=handout_uid)
    assert list_texts(campaign, campaign.english, ".inline-handout img + .prose") == ["Come alone."]

    campaign.gm.run_command("handout.hide", handout=handout_uid)

    assert not get_story(campaign, campaign.english).select(".inline-handout, img")


def test_scene_opening_shows_picture_only_to_scene_audience(campaign):
    scene_uid = create_scene(campaign, "The cellar", seats=[campaign.english.seat_uid])
    campaign.gm.run_command(
        "scene.edit", scene=scene_uid, title="The cellar", image=build_image_upload()
    )
    campaign.gm.run_command("scene.open", scene=scene_uid)

    assert get_story(campaign, campaign.english).select_one("img")["alt"] == "The cellar"
    assert not get_story(campaign, campaign.french).select("img")


def test_scene_opening_keeps_played_description_after_session_ends(campaign):
    session_uid = campaign.gm.run_command("session.start").uid
    scene_uid = create_scene(campaign, "The mill", description="Flour everywhere.", live="on")
    campaign.gm.run_command("session.end", session=session_uid)
    campaign.gm.run_command("scene.close", scene=scene_uid)
    campaign.gm.run_command("scene.edit", scene=scene_uid, title="The mill", description="Ashes.")
    campaign.gm.run_command("scene.open", scene=scene_uid)

    descriptions = list_texts(campaign, campaign.english, ".scene-opening .prose")

    assert descriptions == ["Flour everywhere.", "Ashes."]
