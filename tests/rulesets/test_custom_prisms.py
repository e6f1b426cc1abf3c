from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from django.core.exceptions import ValidationError

from campaigns.commands import CommandRejectedError
from rulesets import engine
from rulesets.forms.prisms import build_prism_form_initial
from rulesets.models import CustomPrism
from rulesets.selectors.prisms import get_custom_prisms
from rulesets.selectors.table_rules import get_table_rules
from tests.commands.prisms import OMENS_PRISM_FIELDS
from tests.exports.test_renderers import download_vault
from tests.rulesets.roll_helpers import CUSTOM_PRISM
from tests.rulesets.test_prism_parts import ALL_PARTS, STANDALONE
from tests.support.resolution_driver import ResolutionDriver


def load_campaign_prisms(campaign):
    return get_custom_prisms(campaign.gm.build_context().snapshot)


def test_save_prism_round_trips_all_fields(campaign):
    prism_uid = campaign.gm.run_command("prism.save", **build_prism_form_initial(CUSTOM_PRISM)).uid
    assert load_campaign_prisms(campaign) == {f"own:{prism_uid}": CUSTOM_PRISM}
    page = BeautifulSoup(
        campaign.gm.get_html(campaign.build_url("prisms", edit=prism_uid)), "html.parser"
    )
    assert [checkbox["value"] for checkbox in page.select("[name=cancel_faces][checked]")] == [
        "1",
        "8",
    ]
    assert page.select_one("[name=score_10]")["value"] == "2"


@pytest.mark.parametrize(
    "hidden_fields", [{}, {"score_5": 99, "score_20": "x"}, {"set_size": 1, "set_worth": 99}]
)
def test_save_prism_ignores_hidden_fields(campaign, hidden_fields):
    fields = OMENS_PRISM_FIELDS | {"size": 4, "score_4": 1} | hidden_fields
    campaign.gm.run_command("prism.save", **fields)
    assert list(load_campaign_prisms(campaign).values()) == [
        engine.OwnPrism("Omens", 4, (0, 0, 0, 1))
    ]


@pytest.mark.parametrize(
    ("fields", "expected_message"),
    [
        ({"add_faces": list(range(1, 9))}, "never stop rolling"),
        ({"score_3": 6}, "Successes for a 3"),
        ({"set_faces": [1], "set_size": 1}, "Dice in a set"),
        ({"name": "omens"}, "already has a Prism with that name"),
    ],
)
def test_save_prism_rejects_invalid_fields(campaign, fields, expected_message):
    campaign.gm.run_command("prism.save", **OMENS_PRISM_FIELDS)
    with pytest.raises(CommandRejectedError, match=expected_message):
        campaign.gm.run_command("prism.save", **OMENS_PRISM_FIELDS | {"name": "Other"} | fields)


def test_undo_remove_prism_restores_it(campaign):
    result = campaign.gm.run_command(
        "prism.remove", prism=campaign.gm.run_command("prism.save", **OMENS_PRISM_FIELDS).uid
    )
    assert not load_campaign_prisms(campaign)
    campaign.gm.run_command(result.undo[0], **result.undo[1])
    assert [prism.name for prism in load_campaign_prisms(campaign).values()] == ["Omens"]


def test_prism_builder_requires_campaign_gm(campaign):
    prism_uid = campaign.gm.run_command("prism.save", **OMENS_PRISM_FIELDS).uid
    for name in ("prisms", "prism_preview"):
        assert campaign.english.client.get(campaign.build_url(name)).status_code == 404
    with pytest.raises(CommandRejectedError, match="no longer there"):
        campaign.outsider.run_command("prism.save", **OMENS_PRISM_FIELDS, prism=prism_uid)


def test_prism_preview_shows_description_or_errors(campaign):
    preview = campaign.gm.client.get(campaign.build_url("prism_preview"), OMENS_PRISM_FIELDS).text
    assert "Each 7 gives 1 Success. Each 8 gives 2 Successes. Each 8 adds a die." in preview
    assert "gives no Success" in campaign.gm.get_html(campaign.build_url("prism_preview", size=6))


def test_prism_model_validates_parts():
    with pytest.raises(ValidationError):
        CustomPrism(name="Endless", parts={"add_faces": [1, 2, 3, 4, 5, 6]}).clean()


def test_custom_prism_is_selectable_and_past_roll_survives_its_removal(campaign):
    prism = campaign.gm.run_command("prism.save", **OMENS_PRISM_FIELDS).uid
    dialog_url = campaign.build_url("dialog", "worldview", character=campaign.ysolde_uid)
    assert "Thrown with D8." in campaign.english.get_html(dialog_url)
    campaign.english.run_command(
        "character.worldview", character=campaign.ysolde_uid, prism=f"own:{prism}"
    )
    roll_view = campaign.resolution.throw_and_reveal(7, 8, 1, 1).roll.public_view

    campaign.gm.run_command(
        "prism.save", **OMENS_PRISM_FIELDS | {"size": 4, "score_4": 1}, prism=prism
    )
    campaign.gm.run_command("prism.remove", prism=prism)

    assert campaign.resolution.roll.public_view == roll_view
    assert roll_view.contributions[0].reading.own.size == 8


def test_save_prism_round_trips_pairs_effects_and_prompts(campaign):
    prism = replace(ALL_PARTS, standalone=True)
    prism_uid = campaign.gm.run_command("prism.save", **build_prism_form_initial(prism)).uid
    assert load_campaign_prisms(campaign) == {f"own:{prism_uid}": prism}

    changed_prism = replace(prism, named_effects=prism.named_effects[1:])
    campaign.gm.run_command(
        "prism.save", **build_prism_form_initial(changed_prism), prism=prism_uid
    )
    assert load_campaign_prisms(campaign) == {f"own:{prism_uid}": changed_prism}


def start_resolution_with_prism(campaign, prism):
    prism_uid = campaign.gm.run_command("prism.save", **build_prism_form_initial(prism)).uid
    play = ResolutionDriver(campaign, focus="What do the stars say?")
    return play, play.add_obstacle(3, side=0, prism=f"own:{prism_uid}")


def test_prompts_appear_with_verdict_then_on_card_and_in_chronicle(campaign):
    play, contribution_uid = start_resolution_with_prism(campaign, ALL_PARTS)
    play.add_obstacle(1)
    table_url = campaign.build_url("table")

    play.throw_dice(2, 3, 4, 4).reveal_roll(contribution_uid)
    html = campaign.english.get_html(table_url)
    assert "The run 2·3·4 raises" in html
    assert "equals the highest opposing die" not in html

    play.reveal_roll()
    pages = [campaign.english.get_html(table_url)]
    play.run_command(campaign.gm, "resolution.settle")
    pages.append(campaign.english.get_html(table_url))
    pages.append(campaign.english.get_html(campaign.build_url("chronicle_resolution", play.uid)))
    for html in pages:
        prompts = BeautifulSoup(html, "html.parser").select(".prism-prompts li")
        assert [prompt.text for prompt in prompts] == ["Omens Gain", "Tide What shifts?", "Echo"]


def test_standalone_result_shows_count_and_leaves_fate_gauge(campaign):
    campaign.set_rules(fate_gauge=True)
    campaign.gm.run_command("session.start")
    play, _contribution_uid = start_resolution_with_prism(campaign, STANDALONE)
    play.add_bets(campaign.english, "Reads the sky")

    play.throw_and_reveal(2, 4, 6, 1)

    html = campaign.english.get_html(campaign.build_url("table"))
    page = BeautifulSoup(html, "html.parser")
    assert len(page.select("#sides > .side")) == 1
    assert page.select_one(".verdict").text.split() == ["The", "answer", "3", "Successes"]
    assert get_table_rules(campaign.gm.build_context().snapshot).gauge == 0
    play.run_command(campaign.gm, "resolution.settle")
    recap_draft = campaign.gm.get_html(campaign.build_url("dialog", "session_end"))
    assert "The answer is 3 Successes." in recap_draft


def test_roll_button_asks_no_confirmation_for_standalone_result(campaign):
    play, _contribution_uid = start_resolution_with_prism(campaign, STANDALONE)

    def get_roll_button():
        html = campaign.gm.get_html(campaign.build_url("table"))
        return BeautifulSoup(html, "html.parser").select_one("#roll")

    button = get_roll_button()
    assert (button.text, button.get("data-confirm")) == ("Roll 3 dice", None)
    play.add_obstacle(1)
    assert get_roll_button().text == "Roll 3 against 1"


def test_standalone_answer_and_prompts_are_written_to_vault(campaign):
    campaign.gm.run_command("session.start")
    play, _contribution_uid = start_resolution_with_prism(campaign, STANDALONE)

    play.throw_and_reveal(2, 3, 4).run_command(campaign.gm, "resolution.settle")

    vault = download_vault(campaign, campaign.english)
    story = "".join(data.decode() for name, data in vault.items() if name.startswith("Story/"))
    assert "The answer is 2 Successes." in story
    assert "- **Tide** What shifts?" in story
