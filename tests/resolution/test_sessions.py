import pytest
from bs4 import BeautifulSoup

from campaigns.commands import CommandRejectedError
from campaigns.models import Campaign, Event, PlaySession
from resolution.models import Resolution, Scene
from sheets.selectors.characters import get_sheet
from tests.support.scenes import add_handout, add_scene_truth, create_private_scene, create_scene


def get_recap_draft(campaign):
    dialog = campaign.gm.get_html(campaign.build_url("dialog", "session_end"))
    return BeautifulSoup(dialog, "html.parser").select_one("[name=recap]").text.strip()


def add_revealed_truth(campaign, scene, wording):
    truth = add_scene_truth(campaign, scene, wording, hidden="on")
    campaign.gm.run_command("scene_truth.reveal", truth=truth)
    return truth


def test_start_session_assigns_earlier_play_to_session(campaign):
    scene = create_scene(campaign, live="on")
    campaign.gm.run_command("resolution.start", scene=scene)
    create_scene(campaign, "Unfiled")
    campaign.gm.run_command("scene.file", scene=create_scene(campaign, "Tonight"), session="next")

    campaign.gm.run_command("session.start")

    assert not Event.objects.filter(session=None).exists()
    assert Resolution.objects.get().session.number == 1
    session_numbers_by_title = dict(Scene.objects.values_list("title", "session__number"))
    assert session_numbers_by_title == {"The toll bridge": 1, "Unfiled": None, "Tonight": 1}


def test_session_commands_allow_only_one_running_session(campaign):
    session = campaign.gm.run_command("session.start").uid
    with pytest.raises(CommandRejectedError, match="already under way"):
        campaign.gm.run_command("session.start")
    campaign.gm.run_command("session.end", session=session)
    assert PlaySession.objects.get().ended_revision == Campaign.objects.get().revision
    campaign.gm.run_command("session.start")
    with pytest.raises(CommandRejectedError, match="already ended"):
        campaign.gm.run_command("session.end", session=session)
    with pytest.raises(CommandRejectedError, match="later session"):
        campaign.gm.run_command("session.resume", session=session)


def test_recap_draft_contains_only_public_events(campaign):
    campaign.gm.run_command("session.start")
    scene = create_scene(campaign, "The *Star* inn", live="on")
    add_revealed_truth(campaign, scene, "Salt & <iron> at d'Arcy's door")
    campaign.gm.run_command("scene_truth.hide", truth=add_revealed_truth(campaign, scene, "A slip"))
    campaign.gm.run_command("handout.reveal", handout=add_handout(campaign, scene))
    add_revealed_truth(campaign, create_private_scene(campaign, campaign.english), "A false wall")

    assert get_recap_draft(campaign).splitlines() == [
        r"**The \*Star\* inn**",
        "",
        r"- Revealed: *Salt \& \<iron> at d'Arcy's door*.",
        "- Handed out: The sealed letter.",
    ]


def test_recap_draft_of_long_session_fits_length_limit(campaign):
    session = campaign.gm.run_command("session.start").uid
    for index in range(45):
        add_revealed_truth(campaign, "", f"{index} " + "x" * 480)
    campaign.gm.run_command("session.end", session=session, recap=get_recap_draft(campaign))
    assert "Revealed: *44 x" in PlaySession.objects.get().recap


def test_next_session_shows_latest_recap(campaign):
    session = campaign.gm.run_command("session.start").uid
    campaign.gm.run_command("session.end", session=session, recap="We crossed.", backstage="A trap")
    campaign.gm.run_command("session.start")
    campaign.gm.run_command("session.edit", session=session, recap="We turned back.")
    table_html = campaign.english.get_html(campaign.build_url("table"))
    assert "We turned back." in table_html.partition("Previously")[2]
    assert "We crossed." not in table_html
    assert "A trap" not in table_html
    assert "A trap" in campaign.gm.get_html(campaign.build_url("chronicle_session", session))


def test_undo_end_session_preserves_recap(campaign):
    session = campaign.gm.run_command("session.start").uid
    command, fields = campaign.gm.run_command(
        "session.end", session=session, recap="We crossed."
    ).undo
    campaign.gm.run_command(command, **fields)
    assert get_recap_draft(campaign) == "We crossed."
    assert "Session 1 ends" not in campaign.english.get_html(campaign.build_url("table"))


def test_recap_draft_after_undo_keeps_typed_text_and_drafts_later_play(campaign):
    gm = campaign.gm
    session = gm.run_command("session.start").uid
    truths = [add_revealed_truth(campaign, "", text) for text in ("Kept", "Edited", "Hidden")]
    recap = get_recap_draft(campaign).replace("Edited", "Reworded") + "\n\nWe crossed."
    gm.run_command("session.end", session=session, recap=recap)
    gm.run_command("session.resume", session=session)
    gm.run_command("scene_truth.hide", truth=truths[2])
    later_truth = add_revealed_truth(campaign, "", "Later")

    draft = get_recap_draft(campaign)

    assert draft.splitlines() == [
        *("- Revealed: *Kept*.", "- Revealed: *Reworded*.", ""),
        *("We crossed.", "", "- Revealed: *Later*."),
    ]
    gm.run_command("session.end", session=session, recap=draft)
    quotes = PlaySession.objects.get().quotes
    assert {(quote["path"], quote["source"]) for quote in quotes} >= {
        ("recap.0", f"event:{Event.objects.get(parent=f'scene_truth:{truths[0]}').uid}"),
        ("recap.5", f"event:{Event.objects.get(parent=f'scene_truth:{later_truth}').uid}"),
    }


def test_recap_draft_omits_seat_names_and_content_hidden_later(campaign):
    campaign.gm.run_command("session.start")
    campaign.set_rules(gm_writes_directly=True)
    driver = campaign.resolution.throw_and_reveal(2, 4, 1)
    for wording in ("Scarred", "A murderer"):
        driver.run_command(
            campaign.gm,
            "consequence.write",
            place="sheet",
            character=campaign.ysolde_uid,
            wording=wording,
        )
    secret_truth_id = get_sheet(campaign.gm.build_context(), campaign.ysolde_uid).truths[-1].id
    campaign.english.run_command(
        "truth.secrecy", character=campaign.ysolde_uid, entry=secret_truth_id, secrecy=1
    )
    assert get_recap_draft(campaign) == "- Ysolde gains *Scarred*."

    campaign.gm.run_command(
        "scene.limit", scene=campaign.scene_uid, seats=[campaign.english.seat_uid]
    )
    assert get_recap_draft(campaign) == ""
