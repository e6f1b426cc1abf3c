"""A completed session, which provides sheet history and the chronicle's first page."""

from django.utils.translation import gettext as _

from regard_site.demo import corrections
from regard_site.demo.characters import DemoCast
from regard_site.demo.divination import play_divination
from regard_site.demo.driver import DemoCampaign
from regard_site.demo.oracles import play_oracles
from rulesets import engine
from sheets.selectors.characters import get_sheet


def play_first_session(demo: DemoCampaign, cast: DemoCast) -> None:
    session_uid = demo.gm.run_command("session.start")
    scene_uid = demo.gm.run_command(
        "scene.create",
        title=_("The rope bridge"),
        description=_("Ninety paces of grey rope over the Sill. The mules will not look at it."),
        live=1,
    )
    _write_posts(demo, cast)
    resolution_uid = _start_resolution(demo, cast, scene_uid)
    _settle_resolution(demo, cast, resolution_uid, demo.roll_until_decided(resolution_uid))
    _play_follow_on_resolution(demo, resolution_uid)
    corrections.play_corrected_roll(demo, scene_uid)
    demo.second_player.run_command("roll.quick", scene=scene_uid, left=3, right=2)
    play_oracles(demo, scene_uid)
    play_divination(demo, scene_uid)
    demo.gm.run_command(
        "session.end",
        session=session_uid,
        title=_("Over the Sill"),
        recap=_(
            "The caravan left [[Saltmarket]] with a letter that nobody was to read. At the rope "
            "bridge [[Ysolde]] fell, and [[Orrin]] did not let go."
        ),
        backstage=_("Nobody has asked who frayed the rope. Keep it for the toll house."),
    )
    _select_published_items(demo, cast, session_uid)
    corrections.edit_sheet_as_gm(demo, cast)


def _write_posts(demo: DemoCampaign, cast: DemoCast) -> None:
    narration = _("The wind rises out of the gorge, and the whole bridge hums.")
    event_uid = demo.gm.run_command("post.write", text=narration)
    demo.gm.run_command(
        "correction.add", entry=event_uid, text=_("It was already dusk: the lamps were lit.")
    )
    cast.ysolde.write_post(_("“One mule at a time. I go first, and nobody sings.”"))
    cast.orrin.write_post(
        _("Orrin ties a tuft of goat hair to the post, and waits for it to lie still.")
    )
    # The character is hidden, so the publishing preview masks its name.
    cast.captain.write_post(_("“Leave the letter on the bridge, and keep your salt.”"))
    demo.second_player.run_command("post.write", voice="aside", text=_("Can a spirit be a Bet?"))
    demo.gm.run_command(
        "post.write", voice="aside", text=_("Anything true can, if it matters here.")
    )


def _start_resolution(demo: DemoCampaign, cast: DemoCast, scene_uid: str) -> str:
    resolution_uid = demo.gm.run_command(
        "resolution.start",
        scene=scene_uid,
        focus=_("Does the salt get across?"),
        zoom="action",
        stakes=_("Whatever happens, someone gets hurt"),
        left_outcome=_("Every sack is over"),
        right_outcome=_("The Sill takes its share"),
    )
    # The second session adds this obstacle by name alone, and so gets the same Prism.
    demo.gm.run_command(
        "contribution.add",
        resolution=resolution_uid,
        side=1,
        name=_("The mountain"),
        prism="animism",
    )
    cast.ysolde.add_bet(resolution_uid, "oath")
    cast.ysolde.add_bet(resolution_uid, "boots")
    cast.ysolde.add_bet(resolution_uid, "orrin", side=1)
    for truth_key in ("wind", "goat", "feet"):
        cast.orrin.add_bet(resolution_uid, truth_key)
    for wording in (_("Frayed ropes"), _("Frightened mules")):
        demo.gm.run_command("bet.add", resolution=resolution_uid, side=1, wording=wording)
    return resolution_uid


def _settle_resolution(
    demo: DemoCampaign, cast: DemoCast, resolution_uid: str, verdict: engine.Verdict
) -> None:
    if verdict.winner == engine.LEFT:
        narration = _(
            "A plank turns under Ysolde. Orrin has her wrist before she can refuse it, "
            "and the mules walk over them both."
        )
    else:
        narration = _(
            "A rope parts, and six sacks go down into the mist. "
            "Orrin lets them go, and catches Ysolde."
        )
    demo.gm.run_command("resolution.narrate", resolution=resolution_uid, text=narration)
    ysolde = cast.ysolde
    target_fields = {"resolution": resolution_uid, "place": "sheet", "character": ysolde.uid}
    change_fields = {
        "change": "transform",
        "truth": ysolde.truth_ids["orrin"],
        "wording": _("Orrin’s trust"),
    }
    demo.first_player.run_command("consequence.write", **target_fields, **change_fields)
    consequence_uid = demo.gm.run_command(
        "consequence.write", wording=_("Broken leg"), **target_fields
    )
    demo.first_player.run_command(
        "consequence.accept", consequence=consequence_uid, wording=_("Injured leg")
    )
    sheet = get_sheet(demo.first_player.build_view_context(), ysolde.uid)
    ysolde.truth_ids["leg"] = next(
        truth.id for truth in sheet.truths if truth.wording == _("Injured leg")
    )
    demo.gm.run_command("resolution.settle", resolution=resolution_uid)


def _play_follow_on_resolution(demo: DemoCampaign, previous_uid: str) -> None:
    resolution_uid = demo.gm.run_command("resolution.follow_on", resolution=previous_uid)
    demo.gm.run_command(
        "resolution.frame",
        resolution=resolution_uid,
        focus=_("Does the last mule follow?"),
        left_outcome=_("It crosses behind Orrin"),
        right_outcome=_("It bolts back to Saltmarket"),
    )
    for seat_client in (demo.second_player, demo.gm):
        seat_client.run_command("bet.repeat", resolution=resolution_uid)
    demo.roll_until_decided(resolution_uid)
    demo.gm.run_command("resolution.settle", resolution=resolution_uid)


def _select_published_items(demo: DemoCampaign, cast: DemoCast, session_uid: str) -> None:
    """Select enough items for the GM's preview. No public link is created."""
    demo.gm.run_command("publishing.choose", kind="session", subject=session_uid, chosen=1)
    demo.gm.run_command("publishing.choose_all", kind="page", chosen=1)
    for character in (cast.ysolde, cast.orrin):
        demo.gm.run_command("publishing.choose", kind="sheet", subject=character.uid, chosen=1)
