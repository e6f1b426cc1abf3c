"""Dice notation, random tables and the oracle, from the composer and from journal pages."""

from unittest.mock import patch

import pytest
from bs4 import BeautifulSoup
from django.utils.safestring import mark_safe

from campaigns.commands import CommandRejectedError
from campaigns.markdown.rendering import render_markdown
from campaigns.models import Event
from chat.templatetags.roll_buttons import add_roll_buttons
from resolution.models import SceneTruth
from rulesets.engine import ScriptedDice
from tests.commands.journal import create_page
from tests.commands.oracles import create_random_table


def send_roll(seat_client, text, *faces):
    with patch("rulesets.dice.throw_die", ScriptedDice(faces)):
        return seat_client.run_command("post.write", text=text).uid


def select_texts(html, selector):
    elements = BeautifulSoup(html, "html.parser").select(selector)
    return [" ".join(element.text.split()) for element in elements]


def list_results(campaign, seat_client):
    return select_texts(seat_client.get_html(campaign.build_url("table")), ".oracle-result")


def test_roll_command_shows_dice_and_total_to_table(campaign):
    send_roll(campaign.english, "/roll 3d8kh2+1 Stealth", 3, 8, 2)

    assert list_results(campaign, campaign.spectator) == ["3 8 2 (dropped) +1 = 12"]
    assert "Stealth" in campaign.spectator.get_html(campaign.build_url("table"))


def test_secret_roll_reaches_only_author_and_gms(campaign):
    send_roll(campaign.english, "/secret d20", 17)

    for seat_client in (campaign.english, campaign.gm):
        assert list_results(campaign, seat_client) == ["17"]
    assert list_results(campaign, campaign.french) == []


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("/roll", "Give dice as in"),
        ("/roll 1000d6", "out of range"),
        ("/roll d6 " + "x" * 300, "at most 300"),
        ("/roll d6\n/gm I lie", "post of its own"),
        ("Hello\n/secret d6 poison", "post of its own"),
        ("/secret 3 2", "cannot be secret"),
        ("/oracle 100% Is it?", "from 1 to 99"),
    ],
)
def test_roll_command_rejects_invalid_text(campaign, text, expected_message):
    with pytest.raises(CommandRejectedError, match=expected_message):
        campaign.english.run_command("post.write", text=text)


def test_hidden_table_is_rolled_only_by_gm_and_in_secret(campaign):
    create_random_table(campaign, name="Plot", text="The mayor did it", hidden="on")
    create_random_table(campaign, name="Rumour", text="They say: {Plot}")

    with pytest.raises(CommandRejectedError, match="Give dice as in"):
        send_roll(campaign.english, "/roll Plot", 1)
    send_roll(campaign.english, "/roll rumour", 1)
    send_roll(campaign.gm, "/roll Rumour", 1, 1)

    assert list_results(campaign, campaign.english) == ["They say: Plot"]
    assert list_results(campaign, campaign.gm) == ["They say: Plot", "They say: The mayor did it"]


@pytest.mark.parametrize(("command", "expected_audience"), [("roll", "@table"), ("secret", "@gm")])
def test_keep_result_adds_one_truth_that_undo_removes(campaign, command, expected_audience):
    scene_uid = campaign.scene_uid
    create_random_table(campaign)
    entry_uid = send_roll(campaign.gm, f"/{command} Weather", 5)

    result = campaign.gm.run_command("oracle.keep", entry=entry_uid)
    campaign.gm.run_command("oracle.keep", entry=entry_uid)

    truth = SceneTruth.objects.get(wording="Fog")
    assert (truth.scene.uid, truth.audience) == (scene_uid, expected_audience)
    campaign.gm.run_command(result.undo[0], **result.undo[1])
    assert not SceneTruth.objects.filter(wording="Fog").exists()


def test_oracle_answer_is_logged_and_can_become_truth(campaign):
    entry_uid = send_roll(campaign.english, "/oracle likely Is the gate guarded?", 70)

    campaign.gm.run_command("oracle.keep", entry=entry_uid)

    assert Event.objects.get(uid=entry_uid).params["chance"] == 75
    assert list_results(campaign, campaign.spectator) == ["Is the gate guarded? Yes, but"]
    assert SceneTruth.objects.filter(wording="Is the gate guarded? — Yes, but").exists()


@pytest.mark.parametrize(
    ("fields", "expected_message"),
    [
        ({"name": "wéather"}, "has that name"),
        ({"name": "Sky", "text": "{Weather}"}, "lead back to itself"),
        ({"name": "{Sky}"}, "no braces"),
    ],
)
def test_create_table_rejects_duplicate_name_or_cycle(campaign, fields, expected_message):
    create_random_table(campaign, text="{Sky}")
    with pytest.raises(CommandRejectedError, match=expected_message):
        create_random_table(campaign, **fields)


def list_button_commands(html):
    buttons = BeautifulSoup(html, "html.parser").select(".roll-button")
    return [(button.text.split()[-1], "secret=on" in button["data-do"]) for button in buttons]


@pytest.mark.parametrize(("readers", "is_secret"), [("table", False), ("gm", True)])
def test_journal_page_rolls_in_secret_unless_table_reads_it(campaign, readers, is_secret):
    page_uid = create_page(campaign.gm, text="`/roll Weather` and `/secret d6`", readers=readers)

    html = campaign.gm.get_html(campaign.build_url("journal_page", page_uid))

    assert list_button_commands(html) == [("Weather", is_secret), ("d6", True)]


def test_roll_button_in_gm_comment_is_secret():
    text = "%%@Edith `/roll Traitor`%% `/roll Weather`\n\n```\n/roll d4\n```"

    html = add_roll_buttons(render_markdown(text, "abcdefghij", has_comments=True), "table")

    assert list_button_commands(html) == [("Traitor", True), ("Weather", False)]


def test_roll_button_is_not_added_inside_attribute():
    html = mark_safe('<img alt="<code>/roll d6</code>">')
    assert add_roll_buttons(html, "table") == html


def test_scene_prompts_cycle_through_open_lines_of_played_scenes(campaign):
    forces = "- The keeper\n- [x] The riders\n~~The abbot~~\n- [ ] The wolves"
    campaign.gm.run_command("scene.note", scene=campaign.scene_uid, forces=forces)
    prepared_uid = campaign.gm.run_command("scene.create", title="Later").uid
    campaign.gm.run_command("scene.note", scene=prepared_uid, promises="Not yet made")
    urls = [campaign.build_url("dialog", "scene_prompts", draw=draw) for draw in (0, 1)]

    draws = [select_texts(campaign.gm.get_html(url), ".oracle-result") for url in urls]

    assert sorted(draws) == [["The keeper"], ["The wolves"]]
    assert campaign.english.client.get(urls[0]).status_code == 404
