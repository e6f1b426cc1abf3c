from campaigns.commands import PLAYERS
from journal.models import MapPin
from tests.commands import NON_GM_SEATS, register_case, register_live_pages, register_urls
from tests.commands.journal import create_page, query_campaign_rows
from tests.support.scenes import build_image_upload


def create_map(seat_client, readers="table", title="The valley", size=(40, 30)):
    """Return the `page` and `image` fields of a new page that has one image."""
    image_uid = seat_client.run_command("page.upload", picture=build_image_upload(size)).uid
    page_uid = create_page(seat_client, title, f"![Rivers](image:{image_uid})", readers)
    return {"page": page_uid, "image": image_uid}


def add_pin(seat_client, map_fields, target_uid, x=250, y=500):
    """Return the `page` and `pin` fields of the new pin."""
    result = seat_client.run_command("pin.add", **map_fields, target=target_uid, x=x, y=y)
    return {"page": map_fields["page"], "pin": result.uid}


def create_pinned_map(campaign):
    map_fields = create_map(campaign.gm)
    add_pin(campaign.gm, map_fields, campaign.ysolde_uid)
    return map_fields


def create_secret_pin(campaign):
    map_fields = create_pinned_map(campaign)
    return add_pin(campaign.gm, map_fields, create_page(campaign.gm, "The lair", readers="gm"))


def list_maps(campaign):
    pins = query_campaign_rows(MapPin, campaign)
    return set(pins.values_list("page__uid", "image__uid"))


@register_live_pages
def list_map_and_timeline_pages(campaign):
    maps = [("journal-map", {"page": page, "image": image}) for page, image in list_maps(campaign)]
    return [("timeline", {}), *maps]


@register_urls
def list_map_urls(campaign):
    return [campaign.build_url("journal_map", *uids) for uids in list_maps(campaign)]


@register_case("pin.add", by=PLAYERS)
def arrange_add_pin(campaign):
    fields = {**create_pinned_map(campaign), "target": campaign.scene_uid, "x": 0, "y": 1000}
    return campaign.english, fields


@register_case("pin.add", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_add_pin_to_secret_target(campaign):
    target_uid = create_page(campaign.gm, "The lair", readers="gm")
    return campaign.gm, {**create_pinned_map(campaign), "target": target_uid, "x": 1, "y": 2}


@register_case("pin.move", by=PLAYERS)
def arrange_move_pin(campaign):
    pin_fields = add_pin(campaign.gm, create_map(campaign.gm), campaign.ysolde_uid)
    return campaign.english, {**pin_fields, "x": 10, "y": 20}


@register_case("pin.remove", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_remove_secret_pin(campaign):
    return campaign.gm, create_secret_pin(campaign)


@register_case("page.set_date", by=PLAYERS)
def arrange_set_page_date(campaign):
    return campaign.english, {"page": create_page(campaign.gm), "text": "Thaw", "sort_key": "4-1"}


@register_case("page.set_date", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_set_secret_page_date(campaign):
    return campaign.gm, {"page": create_page(campaign.gm, readers="gm"), "text": "In 412"}


@register_case("session.set_date")
def arrange_set_session_date(campaign):
    return campaign.gm, {"session": campaign.gm.run_command("session.start").uid, "text": "In 412"}
