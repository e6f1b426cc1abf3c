from campaigns.commands import PLAYERS
from resolution.models import Resolution
from tests.commands import NON_GM_SEATS, register_case, register_live_pages
from tests.support.resolution_driver import ResolutionDriver


@register_live_pages
def list_resolution_pages(campaign):
    resolutions = Resolution.objects.filter(campaign__uid=campaign.uid)
    settled = [{"past": resolution.uid} for resolution in resolutions.filter(state="settled")]
    prepared = [
        {"resolution": resolution.uid} for resolution in resolutions.filter(state="prepared")
    ]
    return [("table", params) for params in settled + prepared]


def create_prepared_resolution(campaign):
    return ResolutionDriver(campaign, focus="Who pays the toll?", prepared="on")


def build_resolution_fields(driver, **fields):
    return {"resolution": driver.uid, **fields}


def get_first_contribution_uid(driver, side=0):
    return driver.balance.sides[side][0].contribution.uid


def get_first_bet_uid(driver):
    return driver.balance.entries[0].bets[0].uid


@register_case("resolution.start")
def arrange_start_resolution(campaign):
    return campaign.gm, {
        "scene": campaign.scene_uid,
        "focus": "Do we cross?",
        "left_outcome": "Across",
    }


@register_case("resolution.start", hidden_from=NON_GM_SEATS)
def arrange_start_prepared_resolution(campaign):
    return campaign.gm, {
        "scene": campaign.scene_uid,
        "focus": "Who pays the toll?",
        "prepared": "on",
    }


@register_case("resolution.open")
def arrange_open_prepared_resolution(campaign):
    driver = create_prepared_resolution(campaign)
    driver.add_bets(campaign.gm, "Thick fog", side=1)
    return campaign.gm, build_resolution_fields(driver)


@register_case("resolution.frame")
def arrange_frame_resolution(campaign):
    return campaign.gm, build_resolution_fields(
        campaign.resolution, stakes="The letter", zoom="sequence", frame_factors="No boat"
    )


@register_case("resolution.frame", hidden_from=NON_GM_SEATS)
def arrange_frame_prepared_resolution(campaign):
    return campaign.gm, build_resolution_fields(
        create_prepared_resolution(campaign), focus="Who pays the troll?"
    )


@register_case("resolution.drop")
def arrange_drop_resolution(campaign):
    return campaign.gm, build_resolution_fields(campaign.resolution)


@register_case("resolution.drop", hidden_from=NON_GM_SEATS)
def arrange_drop_prepared_resolution(campaign):
    return campaign.gm, build_resolution_fields(create_prepared_resolution(campaign))


@register_case("resolution.reopen")
def arrange_reopen_resolution(campaign):
    campaign.resolution.run_command(campaign.gm, "resolution.drop")
    return campaign.gm, build_resolution_fields(campaign.resolution)


@register_case("resolution.ready", by=PLAYERS)
def arrange_mark_ready(campaign):
    return campaign.english, build_resolution_fields(campaign.resolution, ready="on")


@register_case("bet.add", by=PLAYERS)
def arrange_add_free_text_bet(campaign):
    return campaign.french, build_resolution_fields(
        campaign.resolution, side=1, wording="La nuit tombe"
    )


@register_case("bet.add", by=PLAYERS)
def arrange_add_bet_list(campaign):
    campaign.add_truth(campaign.ysolde_uid, "Reads the weather")
    return campaign.english, build_resolution_fields(
        campaign.resolution, side=0, wording="- Reads the weather\r\n- A lucky coin"
    )


@register_case("bet.add", by=PLAYERS)
def arrange_bet_secret_truth(campaign):
    truth_uid = campaign.add_truth(campaign.ysolde_uid, "Owes the ferrymen", secrecy=1)
    return campaign.english, build_resolution_fields(
        campaign.resolution, side=0, sheet=campaign.ysolde_uid, truth=truth_uid
    )


@register_case("bet.add", by=PLAYERS)
def arrange_bet_hidden_scene_truth(campaign):
    truth_uid = campaign.gm.run_command(
        "scene_truth.add", scene=campaign.scene_uid, wording="Paid guide", hidden="on"
    ).uid
    return campaign.gm, build_resolution_fields(campaign.resolution, side=1, truth=truth_uid)


@register_case("bet.add", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_bet_secret_in_prepared_resolution(campaign):
    truth_uid = campaign.add_truth(campaign.ysolde_uid, "Is being followed", secrecy=2)
    return campaign.gm, build_resolution_fields(
        create_prepared_resolution(campaign), side=1, sheet=campaign.ysolde_uid, truth=truth_uid
    )


@register_case("bet.reword", by=PLAYERS)
def arrange_reword_bet(campaign):
    return campaign.english, build_resolution_fields(
        campaign.resolution, bet=get_first_bet_uid(campaign.resolution), wording="Knows this pass"
    )


@register_case("bet.move", by=PLAYERS)
def arrange_move_bet(campaign):
    return campaign.english, build_resolution_fields(
        campaign.resolution, bet=get_first_bet_uid(campaign.resolution)
    )


@register_case("bet.withdraw", by=PLAYERS)
def arrange_withdraw_bet(campaign):
    return campaign.english, build_resolution_fields(
        campaign.resolution, bet=get_first_bet_uid(campaign.resolution)
    )


@register_case("bet.restore", by=PLAYERS)
def arrange_restore_bet(campaign):
    result = campaign.resolution.run_command(
        campaign.english, "bet.withdraw", bet=get_first_bet_uid(campaign.resolution)
    )
    return campaign.english, result.undo[1]


@register_case("bet.set_aside")
def arrange_set_bet_aside(campaign):
    return campaign.gm, build_resolution_fields(
        campaign.resolution, bet=get_first_bet_uid(campaign.resolution), set_aside="on"
    )


@register_case("bet.embody")
def arrange_embody_bet(campaign):
    campaign.set_rules(embodied_bets=True)
    return campaign.gm, build_resolution_fields(
        campaign.resolution, bet=get_first_bet_uid(campaign.resolution), embodied="on"
    )


@register_case("contribution.bring", by=PLAYERS)
def arrange_add_own_character(campaign):
    return campaign.french, build_resolution_fields(
        campaign.resolution, character=campaign.orrin_uid
    )


@register_case("contribution.bring", by=PLAYERS)
def arrange_add_cast_character(campaign):
    return campaign.gm, {
        "character": campaign.create_character("The toll keeper"),
        "scene": campaign.scene_uid,
    }


@register_case("contribution.add")
def arrange_add_obstacle(campaign):
    return campaign.gm, build_resolution_fields(campaign.resolution, side=1, name="The riders")


@register_case("contribution.back", by=PLAYERS)
def arrange_change_contribution_side(campaign):
    return campaign.english, build_resolution_fields(
        campaign.resolution, contribution=get_first_contribution_uid(campaign.resolution), side=1
    )


@register_case("contribution.remove", by=PLAYERS)
def arrange_remove_contribution(campaign):
    return campaign.english, build_resolution_fields(
        campaign.resolution, contribution=get_first_contribution_uid(campaign.resolution)
    )


@register_case("contribution.restore", by=PLAYERS)
def arrange_restore_contribution(campaign):
    player, fields = arrange_remove_contribution(campaign)
    return player, player.run_command("contribution.remove", **fields).undo[1]


@register_case("contribution.set_up", by=PLAYERS)
def arrange_set_intention(campaign):
    return campaign.english, build_resolution_fields(
        campaign.resolution,
        contribution=get_first_contribution_uid(campaign.resolution),
        intention="Get across",
    )


@register_case("contribution.set_up", by=PLAYERS)
def arrange_override_reading(campaign):
    contribution_uid = get_first_contribution_uid(campaign.resolution, 1)
    return campaign.gm, build_resolution_fields(
        campaign.resolution, contribution=contribution_uid, prism="mirror", unnamed_dice=2
    )


@register_case("rules.preset")
def arrange_apply_preset(campaign):
    assert campaign.resolution
    return campaign.gm, {"game": "regard"}


@register_case("rules.restore")
def arrange_restore_rules(campaign):
    assert campaign.resolution
    return campaign.gm, {"game": "glorantha", "ties": "left", "worldviews": ["logic"]}


@register_case("rules.set")
def arrange_set_rules(campaign):
    assert campaign.resolution
    return campaign.gm, {"ties": "left", "fate_gauge": "on", "worldviews": ["logic"]}


@register_case("rules.correct_gauge")
def arrange_correct_gauge(campaign):
    campaign.set_rules(fate_gauge=True)
    return campaign.gm, {"left": 1, "right": 4}


@register_case("resolution.follow_on")
def arrange_follow_on(campaign):
    driver = ResolutionDriver(campaign, focus="Does the gate open?")
    driver.add_bets(campaign.english, "Knows the password")
    return campaign.gm, build_resolution_fields(driver.throw_and_reveal(2))


@register_case("bet.repeat", by=PLAYERS)
def arrange_repeat_bets(campaign):
    gm, fields = arrange_follow_on(campaign)
    return campaign.english, {"resolution": gm.run_command("resolution.follow_on", **fields).uid}
