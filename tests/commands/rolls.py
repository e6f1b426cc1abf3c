from campaigns.commands import PLAYERS
from tests.commands import register_case
from tests.commands.balance import (
    build_resolution_fields,
    get_first_bet_uid,
    get_first_contribution_uid,
)
from tests.support.resolution_driver import ResolutionDriver


def roll_win(campaign):
    return campaign.resolution.throw_and_reveal(2, 4, 1)


def roll_tie(campaign):
    return campaign.resolution.throw_and_reveal(2, 1, 4)


def roll_until_prompt(campaign, prism, *faces):
    """Roll so that Ysolde is prompted for a choice, against two obstacles that each show a 6."""
    driver = ResolutionDriver(campaign)
    contribution_uid = driver.add_character(campaign.ysolde_uid, len(faces), prism=prism)
    driver.add_obstacle(1), driver.add_obstacle(1, name="The riders")
    return driver.throw_and_reveal(*faces, 6, 6), contribution_uid


def create_proposal(campaign):
    fields = {"place": "sheet", "character": campaign.ysolde_uid, "wording": "Injured leg"}
    return roll_win(campaign).run_command(campaign.gm, "consequence.write", **fields).uid


@register_case("roll.throw")
def arrange_throw_dice(campaign):
    return campaign.gm, campaign.resolution.build_throw_fields()


@register_case("roll.reveal")
def arrange_reveal_one_contribution(campaign):
    return campaign.gm, campaign.resolution.throw_dice(2, 4, 1).build_roll_fields(
        contribution=get_first_contribution_uid(campaign.resolution)
    )


@register_case("roll.reveal")
def arrange_reveal_all_contributions(campaign):
    return campaign.gm, campaign.resolution.throw_dice(2, 4, 1).build_roll_fields()


@register_case("roll.void")
def arrange_void_roll(campaign):
    return campaign.gm, campaign.resolution.throw_dice(2, 4, 1).build_roll_fields()


@register_case("roll.state_successes")
def arrange_override_successes(campaign):
    driver = campaign.resolution.throw_dice(2, 4, 1)
    return campaign.gm, driver.build_roll_fields(
        contribution=get_first_contribution_uid(driver), successes=3, note="The Queen of Cups"
    )


@register_case("roll.state_verdict")
def arrange_override_verdict(campaign):
    return campaign.gm, campaign.resolution.throw_dice(2, 4, 1).build_roll_fields(
        winner=1, note="The cards say no"
    )


def start_physical_dice_roll(campaign):
    contribution_uid = get_first_contribution_uid(campaign.resolution)
    campaign.resolution.configure_contribution(contribution_uid, source="typed")
    return campaign.resolution.throw_dice(1), contribution_uid


@register_case("roll.type", by=PLAYERS)
def arrange_enter_dice(campaign):
    driver, contribution_uid = start_physical_dice_roll(campaign)
    return campaign.english, driver.build_answer_fields(
        campaign.english, contribution_uid, faces="6 3"
    )


@register_case("roll.type", by=PLAYERS, hidden_from=("french", "spectator", "gm"))
def arrange_enter_reroll(campaign):
    driver, contribution_uid = start_physical_dice_roll(campaign)
    campaign.english.run_command(
        "roll.type", **driver.build_answer_fields(campaign.english, contribution_uid, faces="6 3")
    )
    return campaign.english, driver.build_answer_fields(
        campaign.english, contribution_uid, faces="4"
    )


@register_case("roll.correct", by=PLAYERS, hidden_from=("french", "spectator", "gm"))
def arrange_correct_unrevealed_dice(campaign):
    driver, contribution_uid = start_physical_dice_roll(campaign)
    driver.type_dice(campaign.english, contribution_uid, "6 3")
    return campaign.english, driver.build_correction_fields(
        campaign.english, contribution_uid, "4 3"
    )


@register_case("roll.correct", by=PLAYERS)
def arrange_correct_dice_after_verdict(campaign):
    driver, contribution_uid = start_physical_dice_roll(campaign)
    driver.type_dice(campaign.english, contribution_uid, "4 2").reveal_roll()
    return campaign.gm, driver.build_correction_fields(campaign.gm, contribution_uid, "4 3")


@register_case("roll.play", by=PLAYERS)
def arrange_play_effect(campaign):
    driver, contribution_uid = roll_until_prompt(campaign, "mysticism", 1)
    target = driver.roll.public_view.prompts[0].targets[1]
    return campaign.english, driver.build_answer_fields(
        campaign.english, contribution_uid, target=target
    )


@register_case("roll.suggested", by=PLAYERS)
def arrange_play_suggested_choice(campaign):
    driver, contribution_uid = roll_until_prompt(campaign, "mysticism", 1)
    return campaign.english, driver.build_answer_fields(campaign.english, contribution_uid)


@register_case("roll.pattern", by=PLAYERS)
def arrange_play_pattern(campaign):
    driver, contribution_uid = roll_until_prompt(campaign, "draconic", 1, 8)
    return campaign.english, driver.build_answer_fields(
        campaign.english, contribution_uid, pattern="ouroboros", wyrm="on"
    )


@register_case("roll.finish")
def arrange_finish_roll(campaign):
    return campaign.gm, roll_until_prompt(campaign, "draconic", 4, 4)[0].build_roll_fields()


@register_case("roll.escalate")
def arrange_escalate_roll(campaign):
    return campaign.gm, roll_tie(campaign).build_roll_fields(
        left="on", right="on", left_wording="Not today"
    )


@register_case("roll.stand_down")
def arrange_cancel_escalation(campaign):
    campaign.gm.run_command("roll.escalate", **roll_tie(campaign).build_roll_fields(left="on"))
    return campaign.gm, build_resolution_fields(campaign.resolution)


@register_case("roll.resume")
def arrange_resume_escalation(campaign):
    gm, fields = arrange_cancel_escalation(campaign)
    return gm, gm.run_command("roll.stand_down", **fields).undo[1]


@register_case("roll.quick", by=PLAYERS)
def arrange_quick_roll(campaign):
    return campaign.english, {"scene": campaign.scene_uid, "left": 3, "right": 2}


@register_case("resolution.narrate", by=PLAYERS)
def arrange_narrate_resolution(campaign):
    return campaign.english, build_resolution_fields(
        roll_win(campaign), text="We *stumble* across."
    )


@register_case("bet.mark", by=PLAYERS)
def arrange_mark_bet(campaign):
    return campaign.french, build_resolution_fields(
        roll_win(campaign), bet=get_first_bet_uid(campaign.resolution), mattered="on"
    )


@register_case("resolution.set_form")
def arrange_set_result_form(campaign):
    return campaign.gm, build_resolution_fields(roll_win(campaign), left_form="yes_and")


@register_case("resolution.settle")
def arrange_settle_resolution(campaign):
    return campaign.gm, build_resolution_fields(roll_win(campaign))


@register_case("consequence.write", by=PLAYERS)
def arrange_write_consequence_on_own_sheet(campaign):
    return campaign.english, build_resolution_fields(
        roll_win(campaign), place="sheet", character=campaign.ysolde_uid, wording="Bold"
    )


@register_case("consequence.write", by=PLAYERS)
def arrange_propose_consequence(campaign):
    return campaign.gm, build_resolution_fields(
        roll_win(campaign), place="sheet", character=campaign.ysolde_uid, wording="Injured leg"
    )


@register_case("consequence.write", by=PLAYERS)
def arrange_write_world_consequence(campaign):
    return campaign.gm, build_resolution_fields(
        roll_win(campaign), place="world", wording="The pass is open"
    )


@register_case("consequence.write", by=PLAYERS, hidden_from=("english", "french", "spectator"))
def arrange_transform_gm_secret(campaign):
    truth_uid = campaign.add_truth(campaign.ysolde_uid, "Is being followed", secrecy=2)
    change_fields = {"change": "transform", "truth": truth_uid, "wording": "Has been found"}
    return campaign.gm, build_resolution_fields(
        roll_win(campaign), place="sheet", character=campaign.ysolde_uid, **change_fields
    )


@register_case("consequence.write", by=PLAYERS, hidden_from=("french", "spectator"))
def arrange_remove_own_secret(campaign):
    truth_uid = campaign.add_truth(campaign.ysolde_uid, "Owes the ferrymen", secrecy=1)
    change_fields = {"change": "remove", "truth": truth_uid}
    return campaign.english, build_resolution_fields(
        roll_win(campaign), place="sheet", character=campaign.ysolde_uid, **change_fields
    )


@register_case("consequence.accept", by=PLAYERS)
def arrange_accept_proposal(campaign):
    return campaign.english, {"consequence": create_proposal(campaign), "wording": "Twisted ankle"}


@register_case("consequence.decline", by=PLAYERS)
def arrange_decline_proposal(campaign):
    return campaign.english, {"consequence": create_proposal(campaign)}
