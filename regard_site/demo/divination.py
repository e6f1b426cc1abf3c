"""A resolution whose Prism has a standalone result and a named effect."""

from django.utils.translation import gettext as _

from regard_site.demo.driver import DemoCampaign
from rulesets.selectors.prisms import CUSTOM_PRISM_PREFIX


def play_divination(demo: DemoCampaign, scene_uid: str) -> None:
    name = _("Knucklebones")
    prism_uid = demo.gm.run_command(
        "prism.save",
        name=name,
        size=4,
        score_3=1,
        score_4=1,
        standalone=1,
        effect_1_name=_("The bones agree"),
        effect_1_pattern="equal",
        effect_1_length=2,
        effect_1_prompt=_("Whose name do they spell?"),
    )
    resolution_uid = demo.gm.run_command(
        "resolution.start",
        scene=scene_uid,
        focus=_("How many days of fair weather are left?"),
        left_outcome=_("The weather holds"),
    )
    prism_code = CUSTOM_PRISM_PREFIX + prism_uid
    demo.gm.run_command(
        "contribution.add", resolution=resolution_uid, side=0, name=name, prism=prism_code
    )
    for wording in (_("A ring around the moon"), _("Goat spirit"), _("The wind owes him")):
        demo.gm.run_command("bet.add", resolution=resolution_uid, side=0, wording=wording)
    demo.roll_once(resolution_uid)
    demo.gm.run_command("resolution.settle", resolution=resolution_uid)
