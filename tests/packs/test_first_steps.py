"""The ways to start a character, the meaning of a Worldview, and a new GM's table."""

import pytest
from bs4 import BeautifulSoup

from campaigns.commands import CommandRejectedError
from resolution.loaders.balance import get_balance
from resolution.models import Resolution
from rulesets import engine
from rulesets.reference.samples import build_custom_example_roll
from sheets.selectors.characters import get_character, get_sheet
from tests.support.packs import SMALL_PACK, STARTER_KEY, get_first_template, import_pack_source


@pytest.fixture
def get_template(campaign):
    import_pack_source(campaign.gm, SMALL_PACK)
    return lambda kind: get_first_template(campaign.gm, kind)


def list_chapter_wordings(seat_client, character_uid):
    chapters = get_sheet(seat_client.build_context(), character_uid).chapters
    return [(chapter.title, [entry.wording for entry in chapter.entries]) for chapter in chapters]


def select_on_table(campaign, seat_client, selector):
    html = seat_client.get_html(campaign.build_url("table"))
    return BeautifulSoup(html, "html.parser").select(selector)


def test_take_gives_ready_made_character_to_player(campaign, get_template):
    edith = campaign.english

    uid = edith.run_command("character.take", template=get_template("ready_made").uid).uid

    assert list_chapter_wordings(edith, uid) == [("Trade", ["Pilot"])]
    assert get_character(edith.build_context(), uid).players == (edith.seat_uid,)


def test_take_is_rejected_until_earlier_character_retires(campaign, get_template):
    fields = {"template": get_template("ready_made").uid}
    first_uid = campaign.french.run_command("character.take", **fields).uid
    with pytest.raises(CommandRejectedError, match="Someone already plays Ada"):
        campaign.english.run_command("character.take", **fields)

    campaign.french.run_command("character.retire", character=first_uid)

    assert campaign.english.run_command("character.take", **fields).uid != first_uid


def test_compose_keeps_only_ticked_truths_in_their_new_wording(campaign, get_template):
    template = get_template("archetype")
    first, second = template.sheet.truths
    fields = {f"wording_{first.id}": first.wording, f"wording_{second.id}": "Silent as snow"}
    fields |= {f"keep_{second.id}": "on", "template": template.uid, "prism": "logic"}

    uid = campaign.english.run_command("character.compose", name="Kel", **fields).uid

    assert list_chapter_wordings(campaign.english, uid) == [("Trade", ["Silent as snow"])]
    assert get_character(campaign.gm.build_context(), uid).worldview.prism == "logic"


@pytest.mark.parametrize(("answer", "expected_wordings"), [("Baker", ["Baker"]), (" ", [])])
def test_compose_turns_answer_into_truth(campaign, get_template, answer, expected_wordings):
    template = get_template("prompts")
    [prompt] = template.sheet.entries
    fields = {f"wording_{prompt.id}": answer, f"keep_{prompt.id}": "on", "template": template.uid}

    uid = campaign.english.run_command("character.compose", name="Kel", **fields).uid

    assert list_chapter_wordings(campaign.english, uid) == [("Trade", expected_wordings)]


def test_compose_rejects_entry_of_replaced_template(campaign, get_template):
    fields = {"template": get_template("archetype").uid, "wording_0": "A", "keep_0": "on"}

    with pytest.raises(CommandRejectedError, match="out of date"):
        campaign.english.run_command("character.compose", name="Kel", **fields)


def test_table_offers_only_available_ways_beside_blank_sheet(campaign, get_template):
    assert len(select_on_table(campaign, campaign.english, "#template-options button")) == 3

    campaign.french.run_command("character.take", template=get_template("ready_made").uid)
    campaign.gm.run_command("template.remove", template=get_template("archetype").uid)

    [button] = select_on_table(campaign, campaign.english, "#template-options button")
    assert button.b.text == "Answer a few questions"
    assert select_on_table(campaign, campaign.english, "#first-character")


def test_character_form_has_rule_and_sample_roll_for_each_worldview(campaign):
    meanings = select_on_table(campaign, campaign.english, "[data-meaning-of]:has(.dice)")

    assert [meaning["data-meaning-of"] for meaning in meanings] == list(engine.WORLDVIEWS)
    assert "every full 5 is a Success" in meanings[engine.WORLDVIEWS.index("logic")].text


@pytest.mark.parametrize(
    "parts",
    [
        {"ally_pair_faces": (5,), "scores": (0,) * 6},
        {"set_faces": (1,), "set_size": 6, "scores": (0,) * 6},
        {"size": 20, "scores": (0,) * 19 + (1,), "cancel_faces": (1,), "add_faces": (20,)},
        {"size": 4, "scores": (0, 1, 0, 1), "standalone": True},
    ],
)
def test_sample_roll_of_custom_prism_scores_and_is_deterministic(parts):
    prism = engine.OwnPrism("Test", **parts)

    roll = build_custom_example_roll(prism)

    assert roll.verdict.totals[0] > 0
    assert roll == build_custom_example_roll(prism)


def test_welcome_offers_scenario_then_its_first_scene_until_it_opens(campaign):
    def list_requests():
        buttons = select_on_table(campaign, campaign.gm, "#welcome [data-do]")
        return [button["data-do"].partition("?") for button in buttons]

    assert [name for name, *_ in list_requests()] == ["invite.create", "pack.import"]
    assert not select_on_table(campaign, campaign.english, "#welcome")
    campaign.gm.run_command("pack.import", pack=STARTER_KEY)
    _invitation, (name, _, query) = list_requests()

    campaign.gm.run_command(name, scene=query.removeprefix("scene="))

    assert select_on_table(campaign, campaign.english, "#scene h2")[0].text == "The bare sands"
    assert list_requests() == []


def test_starter_search_resolution_gives_standalone_answer(campaign):
    """Follow the second scene's notes: a player adds a Bet on the left."""
    campaign.gm.run_command("pack.import", pack=STARTER_KEY)
    uid = Resolution.objects.get(focus="How much do we learn here?").uid
    campaign.gm.run_command("resolution.open", resolution=uid, with_scene="on")

    campaign.english.run_command("bet.add", resolution=uid, side=0, wording="Under the hearth")

    balance = get_balance(campaign.gm.build_context().snapshot, uid)
    assert (balance.standalone_side, balance.count_dice(0)) == (0, 2)
