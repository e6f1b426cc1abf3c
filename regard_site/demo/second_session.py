"""The session in progress: a live scene with open Bets, and a prepared, GM-only scene."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from regard_site.demo import images
from regard_site.demo.characters import DemoCast
from regard_site.demo.driver import DemoCampaign


def start_second_session(demo: DemoCampaign, cast: DemoCast) -> None:
    _prepare_toll_house_scene(demo)
    demo.gm.run_command("overlay.open")
    demo.gm.run_command("session.start")
    _schedule_next_session(demo)
    scene_uid = _open_pass_scene(demo, cast)
    horn_post_uid = demo.gm.run_command(
        "post.write", text=_("The path is gone under running water. Below you, a horn.")
    )
    cast.ysolde.write_post(_("“I have crossed this in worse.” She does not look at her leg."))
    cast.orrin.write_post(_("“They have followed us since [[Saltmarket]].”"))
    whisper_fields = {"voice": "whisper", "to": demo.first_player.seat.uid}
    demo.gm.run_command("post.write", text=_("You know that horn."), **whisper_fields)
    demo.first_player.run_command(
        "post.write",
        text=_("I try to count their torches, while @Orrin looks for the track."),
        character=cast.ysolde.uid,
        reply_to=horn_post_uid,
    )
    _place_bets(demo, cast, scene_uid)


def _schedule_next_session(demo: DemoCampaign) -> None:
    next_week = timezone.now() + timedelta(weeks=1)
    demo.gm.run_command("session.schedule", starts_at=f"{next_week:%Y-%m-%d}T19:00")
    demo.first_player.run_command("session.answer", answer="yes")


def _prepare_toll_house_scene(demo: DemoCampaign) -> None:
    scene_uid = demo.gm.run_command(
        "scene.create",
        title=_("The toll house"),
        description=_("A lamp burns in the window, and the door is already open."),
        truths=_("The keeper is expecting them"),
    )
    demo.gm.run_command(
        "scene.note",
        scene=scene_uid,
        forces=_("The keeper wants the letter, and will pay in kindness first."),
        pressures=_("The riders are an hour behind."),
        if_nobody_acts=_("The letter is copied by morning."),
    )
    demo.gm.run_command("cast.add", scene=scene_uid, name=_("The toll keeper"))
    demo.gm.run_command(
        "resolution.start", scene=scene_uid, focus=_("Does the letter stay sealed?")
    )


def _open_pass_scene(demo: DemoCampaign, cast: DemoCast) -> str:
    scene_uid = demo.gm.run_command(
        "scene.create",
        title=_("The high pass"),
        description=_("Dusk. The last cairn is an hour behind, and torches show in the valley."),
    )
    demo.gm.run_command(
        "scene.edit",
        scene=scene_uid,
        title=_("The high pass"),
        image=images.generate_mountain_image(),
    )
    demo.gm.run_command(
        "scene.note",
        scene=scene_uid,
        forces=_("The captain wants the letter more than the caravan."),
        pressures=_("Snow will close the pass by dawn."),
        promises=_("Someone frayed the rope at the bridge."),
    )
    demo.gm.run_command(
        "scene_truth.add", scene=scene_uid, wording=_("The guide was paid"), hidden=1
    )
    demo.gm.run_command("cast.add", scene=scene_uid, characters=cast.captain.uid)
    demo.gm.run_command(
        "handout.add",
        scene=scene_uid,
        title=_("Scratched on the cairn"),
        text=_("*Keep the water on your left. Trust no lamp.*"),
    )
    demo.gm.run_command("scene.open", scene=scene_uid)
    return scene_uid


def _place_bets(demo: DemoCampaign, cast: DemoCast, scene_uid: str) -> None:
    rain_truth_uid = demo.gm.run_command(
        "scene_truth.add", scene=scene_uid, wording=_("Driving rain")
    )
    demo.gm.run_command("scene_truth.add", scene=scene_uid, wording=_("A shepherd’s track"))
    resolution_uid = demo.gm.run_command(
        "resolution.start",
        scene=scene_uid,
        focus=_("Do we cross the pass before the riders reach us?"),
        zoom="sequence",
        stakes=_("Whoever is caught loses the letter"),
        left_outcome=_("We are over by nightfall"),
        right_outcome=_("They catch us on the slope"),
    )
    demo.gm.run_command(
        "contribution.add", resolution=resolution_uid, side=1, name=_("The mountain")
    )
    demo.gm.run_command("contribution.bring", resolution=resolution_uid, character=cast.captain.uid)
    demo.gm.run_command("bet.add", resolution=resolution_uid, side=1, truth=rain_truth_uid)
    cast.ysolde.add_bet(resolution_uid, "passes")
    cast.ysolde.add_bet(resolution_uid, "orrin")
    boots_bet_uid = cast.ysolde.add_bet(resolution_uid, "boots")
    demo.gm.run_command("bet.set_aside", resolution=resolution_uid, bet=boots_bet_uid, set_aside=1)
    cast.ysolde.add_bet(resolution_uid, "leg", side=1)
    for truth_key in ("wind", "goat", "eyes"):
        cast.orrin.add_bet(resolution_uid, truth_key)
    for truth_key in ("horses", "map"):
        cast.captain.add_bet(resolution_uid, truth_key, side=1)
