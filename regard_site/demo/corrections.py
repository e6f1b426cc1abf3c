"""A mistyped die that the GM corrects, and a GM's sheet edit that awaits its player."""

from django.utils.translation import gettext as _

from regard_site.demo.characters import DemoCast
from regard_site.demo.driver import DemoCampaign
from resolution.data.rolls import VisibleRoll


def play_corrected_roll(demo: DemoCampaign, scene_uid: str) -> None:
    """The dice are typed, so the verdict is the same in every demo."""
    resolution_uid = demo.gm.run_command(
        "resolution.start", scene=scene_uid, focus=_("Does the last mule follow?")
    )
    fields = {"resolution": resolution_uid}
    contribution_uids = []
    for side, name in enumerate((_("A handful of oats"), _("The last mule"))):
        uid = demo.gm.run_command("contribution.add", side=side, name=name, **fields)
        demo.gm.run_command(
            "contribution.set_up", contribution=uid, unnamed_dice=2, source="typed", **fields
        )
        contribution_uids.append(uid)
    demo.throw_dice(resolution_uid)
    fields["roll"] = demo.get_latest_roll(resolution_uid).uid

    for uid, faces in zip(contribution_uids, ("3 4", "2 5"), strict=True):
        roll = _get_visible_roll(demo, resolution_uid)
        prompt = next(prompt for prompt in roll.view.prompts if prompt.key == uid)
        token = roll.compute_prompt_token(prompt)
        demo.gm.run_command("roll.type", contribution=uid, faces=faces, seen=token, **fields)
    demo.gm.run_command("roll.reveal", **fields)

    uid = contribution_uids[0]
    token = _get_visible_roll(demo, resolution_uid).compute_dice_token(uid)
    demo.gm.run_command("roll.correct", contribution=uid, faces="6 4", seen=token, **fields)
    demo.gm.run_command("resolution.settle", resolution=resolution_uid)


def edit_sheet_as_gm(demo: DemoCampaign, cast: DemoCast) -> None:
    demo.gm.run_command("truth.add", character=cast.orrin.uid, wording=_("Rope-burned hands"))


def _get_visible_roll(demo: DemoCampaign, resolution_uid: str) -> VisibleRoll:
    roll = demo.get_latest_roll(resolution_uid)
    return VisibleRoll(roll.uid, roll.get_view(demo.gm.build_view_context().viewer))
