from datetime import datetime

import jsonschema_rs
import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from api.commands.availability import list_available_commands
from api.views.openapi import get_openapi_document
from campaigns.event_types import EVENT_TYPES
from campaigns.models import Event
from regard_site import demo
from tests.api.helpers import ApiClient, assert_problem
from tests.commands.oracles import create_random_table
from tests.support.scenes import add_scene_truth
from tests.support.users import SeatClient


def create_scene(campaign, name, is_visible):
    return campaign.gm.run_command("scene.create", title=name, live=is_visible).uid


def create_character(campaign, name, is_visible):
    return campaign.create_character(name, campaign.english if is_visible else None)


def create_page(campaign, name, is_visible):
    readers = "table" if is_visible else "gm"
    return campaign.gm.run_command("page.create", title=name, readers=readers).uid


def create_resolution(campaign, name, is_visible):
    return campaign.gm.run_command("resolution.start", focus=name, prepared=not is_visible).uid


def create_whisper(campaign, name, is_visible):
    recipient = campaign.english if is_visible else campaign.french
    fields = {"text": name, "voice": "whisper", "to": recipient.seat_uid}
    return campaign.gm.run_command("post.write", **fields).uid


def list_pages_of_uids(client, operation, **query):
    listing = client.fetch_json(operation, **query)
    uids = [item.get("uid") or item["title"] for item in listing["items"]]
    if not listing["next_cursor"]:
        return [uids]
    return [
        uids,
        *list_pages_of_uids(client, operation, **query | {"cursor": listing["next_cursor"]}),
    ]


@pytest.mark.parametrize(
    ("operation", "create_item"),
    [
        ("list_scenes", create_scene),
        ("list_characters", create_character),
        ("list_pages", create_page),
        ("list_resolutions", create_resolution),
        ("list_events", create_whisper),
    ],
)
def test_pagination_is_unaffected_by_hidden_items(campaign, operation, create_item):
    uids = [create_item(campaign, f"Item {index}", index % 2 == 1) for index in range(9)]
    client = ApiClient(campaign.english)

    assert list_pages_of_uids(client, operation, limit=2) == [uids[1:4:2], uids[5::2]]
    assert list_pages_of_uids(client, operation, limit=3, order="newest") == [
        uids[7:2:-2],
        uids[1:2],
    ]
    assert list_pages_of_uids(ApiClient(campaign.gm), operation) == [uids]


@pytest.mark.parametrize(
    ("operation", "create_item"),
    [
        ("get_scene", create_scene),
        ("get_character", create_character),
        ("get_page", create_page),
        ("get_resolution", create_resolution),
    ],
)
def test_hidden_item_is_indistinguishable_from_missing_one(campaign, operation, create_item):
    uid = create_item(campaign, "The spy", is_visible=False)
    client = ApiClient(campaign.english)

    problem = assert_problem(client.fetch_response(operation, uid), 404)

    assert problem == client.fetch_response(operation, "a" * 10).json()
    assert "The spy" in str(ApiClient(campaign.gm).fetch_json(operation, uid))


def test_cursor_is_bound_to_seat_and_survives_hiding_of_its_item(campaign):
    uids = [create_page(campaign, name, is_visible=True) for name in ("Ford", "Mill")]
    client = ApiClient(campaign.english)
    cursor = client.fetch_json("list_pages", limit=1)["next_cursor"]
    campaign.gm.run_command("page.share", page=uids[0], readers="gm")

    assert list_pages_of_uids(client, "list_pages", cursor=cursor) == [uids[1:]]
    assert_problem(ApiClient(campaign.french).fetch_response("list_pages", cursor=cursor), 422)
    assert_problem(client.fetch_response("list_pages", cursor=uids[0]), 422)


def test_search_paginates_visible_hits_across_sources(campaign):
    create_page(campaign, "Salt mill", is_visible=True)
    create_page(campaign, "Salt spy", is_visible=False)
    create_scene(campaign, "Salt ford", is_visible=True)

    pages = list_pages_of_uids(ApiClient(campaign.english), "search_campaign", q="salt", limit=1)

    assert sorted(pages) == [["Salt ford"], ["Salt mill"]]
    assert "Salt spy" in str(ApiClient(campaign.gm).fetch_json("search_campaign", q="salt"))


def test_details_omit_secret_parts_for_player(campaign):
    add_scene_truth(campaign, campaign.scene_uid, "SECRET truth", hidden="on")
    campaign.gm.run_command("scene.note", scene=campaign.scene_uid, notes="SECRET notes")
    campaign.add_truth(campaign.ysolde_uid, "SECRET entry", secrecy=2)
    page = campaign.gm.run_command("page.create", title="Mill", text="%%SECRET%%", readers="table")
    requests = {
        "get_scene": campaign.scene_uid,
        "get_character": campaign.ysolde_uid,
        "get_page": page.uid,
    }

    for seat_client, expected_count in ((campaign.english, 0), (campaign.gm, 4)):
        client = ApiClient(seat_client)
        bodies = [client.fetch_json(*request) for request in requests.items()]
        assert str(bodies).count("SECRET") == expected_count


def test_roll_has_no_dice_until_revealed(campaign):
    resolution = campaign.resolution.throw_dice(2, 4, 1)
    client = ApiClient(campaign.english)

    def list_faces():
        contributions = client.fetch_json("get_resolution", resolution.uid)["roll"]["contributions"]
        return [die["face"] for item in contributions for die in item["dice"]]

    assert list_faces() == []
    resolution.reveal_roll()
    assert list_faces() == [2, 4, 1]


def test_event_masks_quote_and_uid_of_hidden_speaker_for_later_seat(campaign):
    uid = campaign.create_character("The spy")
    campaign.gm.run_command("character.show", character=uid)
    campaign.gm.run_command("post.write", text="Psst.", voice="character", character=uid)
    campaign.gm.run_command("character.hide", character=uid)
    later_seat = SeatClient("Lou").join_campaign(campaign.uid, "player")

    events = [
        ApiClient(seat_client).fetch_json("list_events")["items"][-1]
        for seat_client in (campaign.gm, campaign.english, later_seat)
    ]

    assert [(event["params"]["speaker"], event["character"]) for event in events] == [
        ("The spy", uid),
        ("The spy", None),
        ("Someone", None),
    ]


def test_demo_events_match_their_declared_schemas(campaign):
    campaign.gm.campaign_uid = demo.create_demo_campaign(campaign.gm.user).uid
    schema = get_openapi_document() | {"$ref": "#/components/schemas/Event"}
    validator = jsonschema_rs.Draft202012Validator(schema)

    events = ApiClient(campaign.gm).fetch_json("list_events", limit=200)["items"]

    assert len({event["kind"] for event in events}) > 15
    assert [event for event in events if not validator.is_valid(event)] == []
    assert not validator.is_valid(events[0] | {"kind": "post.whisper", "params": {}})


def test_reference_page_lists_all_declarations_and_has_no_broken_anchor(client, db):
    response = client.get(reverse("api_reference"))
    page = BeautifulSoup(response.text, "html.parser")
    ids = {element["id"] for element in page.select("[id]")}

    assert {f"command-{name}" for name in list_available_commands()} <= ids
    assert {f"event-{kind}" for kind in EVENT_TYPES} <= ids
    assert "command-campaign.delete" not in ids
    assert {link["href"][1:] for link in page.select("main a[href^='#']")} <= ids
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert not page.select("[src*='//'], link[href*='//'], script:not([src]), style, [style]")


@pytest.mark.parametrize(
    ("anchor", "expected"),
    [
        ("command-truth.add", "Who reads it. 0: "),
        ("command-post.write", "seats that receive a whisper"),
        ("command-roll.quick", "Dice against. ≥ 0, ≤ 40"),
        ("list_scenes", "SceneListing"),
    ],
)
def test_reference_entry_explains_its_fields(client, db, anchor, expected):
    page = BeautifulSoup(client.get(reverse("api_reference")).text, "html.parser")

    assert expected in page.find(id=anchor).text


def test_campaign_lists_prisms_and_visible_random_tables(campaign):
    create_random_table(campaign, name="Weather")
    create_random_table(campaign, name="Traitors", hidden="on")

    for_gm = ApiClient(campaign.gm).fetch_json("get_campaign")
    for_player = ApiClient(campaign.english).fetch_json("get_campaign")

    assert [table["name"] for table in for_gm["random_tables"]] == ["Traitors", "Weather"]
    assert [table["name"] for table in for_player["random_tables"]] == ["Weather"]
    assert for_player["prisms"][0] == {"code": "standard", "name": "Standard"}


def test_listed_event_keeps_stored_time_precision(campaign):
    uid = create_whisper(campaign, "Now", is_visible=True)

    [event] = ApiClient(campaign.gm).fetch_json("list_events", order="newest", limit=1)["items"]

    assert datetime.fromisoformat(event["at"]) == Event.objects.get(uid=uid).created_at
