"""The demo's random tables, a roll on them, and a question to the oracle."""

from django.utils.translation import gettext as _

from regard_site.demo.driver import DemoCampaign


def play_oracles(demo: DemoCampaign, scene_uid: str) -> None:
    road_name, traveller_name = _("On the road"), _("Travellers")
    travellers = [
        _("a salt merchant with one mule"),
        _("a courier who will not stop"),
        _("a child who knows your name"),
    ]
    demo.gm.run_command("random_table.create", name=traveller_name, text="\n".join(travellers))
    road_entries = {
        "2-3": _("A rockfall, still settling"),
        "4-5": _("The tracks of %(dice)s riders") % {"dice": "{2d4}"},
        "6-7": _("Around the bend, %(traveller)s") % {"traveller": f"{{{traveller_name}}}"},
        "8-9": _("Fog, rising from the gorge"),
        "10": _("A cairn with a fresh stone on top"),
        "11": _("A lamp where there is no house"),
        "12": _("A bell, far above"),
    }
    lines = ["2d6", *(f"{numbers} {text}" for numbers, text in road_entries.items())]
    demo.gm.run_command("random_table.create", name=road_name, text="\n".join(lines))
    demo.gm.run_command("dice.roll", scene=scene_uid, text=road_name)
    question = _("Is anyone watching the bridge?")
    demo.second_player.run_command("oracle.ask", scene=scene_uid, question=question, chance=25)
