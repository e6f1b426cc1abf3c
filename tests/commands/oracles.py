from campaigns.commands import PLAYERS
from tests.commands import NON_GM_SEATS, register_case, register_live_pages

WEATHER_FIELDS = {"name": "Weather", "text": "1-3 Rain\n4-6 Fog"}


def create_random_table(campaign, **fields):
    return campaign.gm.run_command("random_table.create", **WEATHER_FIELDS | fields).uid


@register_live_pages
def list_random_table_pages(campaign):
    return [("random_tables", {})]


@register_case("random_table.create", hidden_from=NON_GM_SEATS)
def arrange_create_hidden_table(campaign):
    return campaign.gm, WEATHER_FIELDS | {"hidden": "on"}


@register_case("random_table.edit")
def arrange_edit_table(campaign):
    return campaign.gm, {"table": create_random_table(campaign), "name": "Sky", "text": "Hail"}


@register_case("random_table.share")
def arrange_share_table(campaign):
    return campaign.gm, {"table": create_random_table(campaign, hidden="on")}


@register_case("random_table.remove")
def arrange_remove_table(campaign):
    return campaign.gm, {"table": create_random_table(campaign)}


@register_case("random_table.restore")
def arrange_restore_table(campaign):
    gm, fields = arrange_remove_table(campaign)
    gm.run_command("random_table.remove", **fields)
    return gm, fields


@register_case("dice.roll", by=PLAYERS, hidden_from=("french", "spectator"))
def arrange_secret_roll(campaign):
    return campaign.english, {"text": "2d8+1 Stealth", "secret": "on"}


@register_case("oracle.ask", by=PLAYERS)
def arrange_ask_oracle(campaign):
    return campaign.english, {"question": "Is it locked?", "chance": 75}


@register_case("oracle.keep", hidden_from=NON_GM_SEATS)
def arrange_keep_hidden_result(campaign):
    create_random_table(campaign, hidden="on")
    return campaign.gm, {"entry": campaign.gm.run_command("dice.roll", text="Weather").uid}
