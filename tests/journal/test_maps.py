import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from archive.models import PublicLink
from campaigns.commands import CommandRejectedError
from journal.models import MapPin
from tests.commands.journal import build_page_edit_fields, create_page
from tests.commands.maps_and_dates import add_pin, create_map
from tests.exports.helpers import read_table, read_zip_members
from tests.exports.test_renderers import download_book, download_vault


def list_pins(html):
    """Return the number, the name and the position of each pin."""
    markers = BeautifulSoup(html, "html.parser").select(".map-pin > svg")
    return [(each.find("text").text, each.title.text, each["x"], each["y"]) for each in markers]


def list_page_pins(campaign, seat_client, map_fields):
    response = seat_client.client.get(campaign.build_url("journal_page", map_fields["page"]))
    return list_pins(response.text)


def count_exported_pins(campaign, seat_client):
    response = seat_client.client.get(campaign.build_url("download_archive"))
    return len(read_table(read_zip_members(b"".join(response)), "map_pins"))


def run_undo(seat_client, result):
    command, fields = result.undo
    return seat_client.run_command(command, **fields)


@pytest.fixture
def map_fields(campaign):
    return create_map(campaign.gm)


def test_pin_is_shown_only_to_viewers_of_its_target(campaign, map_fields):
    lair_uid = create_page(campaign.gm, "The lair", readers="gm")
    add_pin(campaign.gm, map_fields, lair_uid, x=0, y=1000)
    add_pin(campaign.gm, map_fields, campaign.ysolde_uid, x=125)
    all_pins = [("1", "The lair", "0%", "100%"), ("2", "Ysolde", "12.5%", "50%")]
    public_pins = [("1", "Ysolde", "12.5%", "50%")]

    for seat_client, expected_pins in ((campaign.gm, all_pins), (campaign.french, public_pins)):
        map_page = seat_client.client.get(campaign.build_url("journal_map", *map_fields.values()))
        assert list_page_pins(campaign, seat_client, map_fields) == expected_pins
        assert list_pins(map_page.text) == expected_pins
        assert list_pins(download_book(campaign, seat_client)) == expected_pins
        assert count_exported_pins(campaign, seat_client) == len(expected_pins)

    campaign.gm.run_command("page.share", page=lair_uid, readers="table")
    assert list_page_pins(campaign, campaign.french, map_fields) == all_pins
    campaign.gm.run_command("page.delete", page=lair_uid)
    assert list_page_pins(campaign, campaign.gm, map_fields) == public_pins


def test_published_map_has_only_pins_of_published_targets(campaign, map_fields):
    ford_uid = create_page(campaign.gm, "The ford")
    add_pin(campaign.gm, map_fields, create_page(campaign.gm, "The mill"))
    add_pin(campaign.gm, map_fields, ford_uid)
    for page_uid in (map_fields["page"], ford_uid):
        campaign.gm.run_command("publishing.choose", kind="page", subject=page_uid, chosen="on")
    campaign.gm.run_command("publishing.open")
    token = PublicLink.objects.get(campaign__uid=campaign.uid).token
    url = reverse("public", args=[token, "page", map_fields["page"]])
    assert list_pins(campaign.anonymous_client.get(url).text) == [("1", "The ford", "25%", "50%")]


def test_pins_are_absent_while_their_image_is_not_in_the_page(campaign, map_fields):
    add_pin(campaign.gm, map_fields, campaign.ysolde_uid)
    original_text = build_page_edit_fields(map_fields["page"])["text"]
    campaign.gm.run_command("page.edit", **build_page_edit_fields(map_fields["page"], text="Fog."))
    assert count_exported_pins(campaign, campaign.english) == 0
    linked_image = f"[{original_text}](https://example.test/)"
    campaign.gm.run_command(
        "page.edit", **build_page_edit_fields(map_fields["page"], text=linked_image)
    )
    assert len(list_page_pins(campaign, campaign.english, map_fields)) == 1


def test_pins_of_an_image_in_a_comment_reach_only_gms(campaign, map_fields):
    add_pin(campaign.gm, map_fields, campaign.ysolde_uid)
    fields = build_page_edit_fields(map_fields["page"])
    campaign.gm.run_command("page.edit", **fields | {"text": f"Fog. %%{fields['text']}%%"})
    for seat_client, expected_count in ((campaign.gm, 1), (campaign.english, 0)):
        assert len(list_page_pins(campaign, seat_client, map_fields)) == expected_count
        assert count_exported_pins(campaign, seat_client) == expected_count


def test_undo_reverts_each_pin_command(campaign, map_fields):
    gm, position = (
        campaign.gm,
        MapPin.objects.filter(campaign__uid=campaign.uid).values_list("x", "y"),
    )
    pin_fields = add_pin(gm, map_fields, campaign.scene_uid)
    run_undo(gm, gm.run_command("pin.move", **pin_fields, x=1, y=2))
    addition = run_undo(gm, gm.run_command("pin.remove", **pin_fields))
    assert list(position.all()) == [(250, 500)]
    run_undo(gm, addition)
    assert not position.exists()


def test_pin_commands_reject_hidden_subjects_as_missing(campaign, map_fields):
    lair_uid = create_page(campaign.gm, "The lair", readers="gm")
    secret_pin_fields = add_pin(campaign.gm, map_fields, lair_uid)
    secret_map_fields = create_map(campaign.gm, readers="gm")
    image_uid = secret_map_fields["image"]
    forged_page_uid = create_page(campaign.english, text=f"![](image:{image_uid})")
    target = {"target": campaign.ysolde_uid}
    for command, fields in (
        ("pin.move", secret_pin_fields),
        ("pin.remove", secret_pin_fields),
        ("pin.add", map_fields | {"target": lair_uid}),
        ("pin.add", secret_map_fields | target),
        ("pin.add", {"page": forged_page_uid, "image": image_uid} | target),
    ):
        with pytest.raises(CommandRejectedError, match="no longer there"):
            campaign.english.run_command(command, **fields, x=1, y=1)


def test_pin_limit_counts_only_visible_pins(campaign, map_fields, monkeypatch):
    monkeypatch.setattr("journal.maps.actions.MAX_PINS_PER_MAP", 1)
    add_pin(campaign.gm, map_fields, create_page(campaign.gm, "The lair", readers="gm"))
    add_pin(campaign.english, map_fields, campaign.ysolde_uid)
    with pytest.raises(CommandRejectedError, match="at most"):
        add_pin(campaign.english, map_fields, campaign.ysolde_uid)


def test_vault_lists_only_visible_pins_and_dates(campaign):
    map_fields = create_map(campaign.gm)
    for title, readers, date in (("Ford", "table", "Spring 412"), ("Lair", "gm", "Winter 413")):
        page_uid = create_page(campaign.gm, title, readers=readers)
        add_pin(campaign.gm, map_fields, page_uid)
        campaign.gm.run_command("page.set_date", page=page_uid, text=date)

    gm_note, player_note = (
        download_vault(campaign, seat_client)["The Salt Road.md"].decode()
        for seat_client in (campaign.gm, campaign.english)
    )

    assert "→ [Ford](Journal/Ford.md), [Lair](Journal/Lair.md)\n" in gm_note
    assert "- Winter 413 · [Lair](Journal/Lair.md)" in gm_note
    assert "→ [Ford](Journal/Ford.md)\n" in player_note
    assert "- Spring 412 · [Ford](Journal/Ford.md)" in player_note
    assert [word for word in ("Lair", "Winter") if word in player_note] == []
