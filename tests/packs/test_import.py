"""Previewing and importing a pack, and undoing the import."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns.cache import get_latest_snapshot
from campaigns.commands import CommandRejectedError
from campaigns.models import Campaign
from campaigns.selectors import get_campaign
from exports.importer import import_campaign
from packs.selectors.existing_items import get_settings, index_existing_items
from resolution.models import Bet, Scene, SceneTruth
from rulesets.packs.shipped import get_presets
from rulesets.selectors.prisms import get_custom_prisms
from tests.exports.helpers import FORMAT_1_SAMPLE_PATH
from tests.support.packs import (
    PACK_HEADER,
    SMALL_PACK,
    STARTER_KEY,
    build_pack_upload,
    export_pack_source,
    get_first_template,
    import_pack_source,
)
from tests.support.scenes import build_image_upload


def export_everything(gm):
    return export_pack_source(gm, scenes="on", secrets="on")


def list_item_keys(gm, section):
    uids = index_existing_items(gm.build_context()).uids
    return sorted(key for item_section, key in uids if item_section == section)


def run_undo(gm, result):
    name, fields = result.undo
    return gm.run_command(name, **fields)


@pytest.mark.parametrize(
    ("pack_key", "expected_game", "expected_scene_count"),
    [("", "", 0), ("unknown", "", 0), ("glorantha", "glorantha", 0), (STARTER_KEY, STARTER_KEY, 4)],
)
def test_home_form_starts_campaign_from_pack(
    campaign, pack_key, expected_game, expected_scene_count
):
    campaign.english.client.post(reverse("home"), {"name": "Tides", "pack": pack_key})

    assert Campaign.objects.get(name="Tides").game == expected_game
    assert Scene.objects.filter(campaign__name="Tides").count() == expected_scene_count


@pytest.mark.parametrize(
    ("gm_language", "chosen_language", "expected_title"),
    [("fr", "", "La grève nue"), ("fr", "en", "The bare sands"), ("en", "de", "The bare sands")],
)
def test_import_uses_chosen_language_else_language_of_gm(
    campaign, gm_language, chosen_language, expected_title
):
    campaign.gm.set_language(gm_language)

    campaign.gm.run_command("pack.import", pack=STARTER_KEY, language=chosen_language)

    assert Scene.objects.earliest("position").title == expected_title


def test_imported_scenes_cast_and_secrets_are_hidden_from_players(campaign):
    campaign.gm.run_command("pack.import", pack=STARTER_KEY)
    first_scene_uid = Scene.objects.earliest("position").uid
    campaign.gm.run_command("scene.open", scene=first_scene_uid)
    urls = [campaign.build_url(name) for name in ("table", "characters")]
    secrets = ("The drowned town", "The Guest", "turn back twice", "Each ringing", "Do we cross")

    gm_html = "".join(map(campaign.gm.get_html, urls))
    player_html = "".join(map(campaign.english.get_html, urls))

    assert [secret for secret in secrets if secret not in gm_html] == []
    assert [secret for secret in secrets if secret in player_html] == []
    assert "Thick fog" in player_html


def test_prepared_bet_that_repeats_truth_refers_to_it(campaign):
    import_pack_source(campaign.gm, SMALL_PACK)

    assert Bet.objects.get().truth == SceneTruth.objects.get(wording="Locked").uid


def test_preview_lists_changes_and_writes_none(campaign):
    campaign.gm.run_command("prism.save", name="sounding", size=6, score_6=1)
    campaign.gm.run_command("scene.create", title="The bell")
    source_before = export_everything(campaign.gm)

    html = campaign.gm.get_html(campaign.build_url("dialog", "pack-preview", pack=STARTER_KEY))

    assert 'Sounding <span class="tag">replaces yours' in html
    assert 'The bell <span class="tag">yours is kept' in html
    assert "Influences:</span> No" in html
    assert export_everything(campaign.gm) == source_before


def test_upload_of_invalid_pack_is_rejected_with_its_errors(campaign):
    with pytest.raises(CommandRejectedError, match="not a valid pack") as raised:
        campaign.gm.run_command("pack.upload", file=build_pack_upload(PACK_HEADER + "colour = 1"))

    assert raised.value.dialog.issues == (("colour", "Unknown key"),)


def test_second_import_of_same_pack_adds_nothing(campaign):
    campaign.gm.run_command("pack.import", pack=STARTER_KEY)
    source_before = export_everything(campaign.gm)

    campaign.gm.run_command("pack.import", pack=STARTER_KEY)

    assert export_everything(campaign.gm) == source_before


def test_scenario_without_rules_keeps_game_rules_and_vocabulary(campaign):
    campaign.gm.run_command("rules.preset", game="glorantha")
    settings_before = get_settings(campaign.gm.build_context())

    import_pack_source(campaign.gm, SMALL_PACK)

    expected_settings = settings_before | {"starting_chapters": ["Trade"]}
    assert get_settings(campaign.gm.build_context()) == expected_settings


def test_imported_vocabulary_follows_language_of_each_reader(campaign):
    terms = '[vocabulary]\nstandard_prism = { en = "Plain Sight", fr = "Vue simple" }\n'
    import_pack_source(campaign.gm, PACK_HEADER + terms + 'exploit = "Triumph"')
    campaign.resolution.throw_and_reveal(2, 4, 1)
    url = campaign.build_url("table")

    assert "Plain Sight" in campaign.english.get_html(url)
    assert "Vue simple" in campaign.french.get_html(url)
    assert "It allows “Triumph” and “Fiasco”" in campaign.english.get_html(url)


def test_import_over_prism_limit_is_rejected_whole(campaign):
    campaign.gm.run_command("prism.save", name="Mine", size=6, score_6=1)
    prisms = "".join(f'[prisms.p{number}]\nname = "P{number}"\n' for number in range(30))

    with pytest.raises(CommandRejectedError, match=r"Prisms: .* over 30"):
        import_pack_source(campaign.gm, PACK_HEADER + "rules.fate_gauge = true\n" + prisms)

    assert not get_settings(campaign.gm.build_context())["fate_gauge"]


def test_import_that_closes_cycle_of_tables_is_rejected(campaign):
    import_pack_source(campaign.gm, PACK_HEADER + '[tables.a]\nname = "A"\nentries = "{B}"')

    with pytest.raises(CommandRejectedError, match=r"A → B|B → A"):
        import_pack_source(campaign.gm, PACK_HEADER + '[tables.b]\nname = "B"\nentries = "{A}"')


def test_undo_restores_settings_and_replaced_prism_and_removes_content(campaign):
    campaign.gm.run_command("rules.preset", game="glorantha")
    campaign.gm.run_command("prism.save", name="Sounding", size=8, score_8=2)
    source_before = export_everything(campaign.gm)
    result = campaign.gm.run_command("pack.import", pack=STARTER_KEY)
    assert export_everything(campaign.gm) != source_before

    assert run_undo(campaign.gm, result).notice == "The import is undone."

    assert export_everything(campaign.gm) == source_before
    assert Campaign.objects.get(uid=campaign.uid).game == "glorantha"


def test_undo_keeps_what_was_edited_or_played(campaign):
    gm = campaign.gm
    result = gm.run_command("pack.import", pack=STARTER_KEY)
    scene_uids = dict(Scene.objects.values_list("title", "uid"))
    gm.run_command("scene.open", scene=scene_uids["The bare sands"])
    gm.run_command("scene_truth.add", scene=scene_uids["The bell"], wording="A cracked step")
    template_uid = get_first_template(gm, "ready_made").uid
    campaign.english.run_command("character.take", template=template_uid)
    campaign.set_rules(influences=True, ties="left")

    assert "except" in run_undo(gm, result).notice

    assert list_item_keys(gm, "scenes") == ["the bare sands", "the bell"]
    assert list_item_keys(gm, "cast") == ["maud", "the guest"]
    prisms = get_custom_prisms(gm.build_context().snapshot).values()
    assert [prism.name for prism in prisms] == ["Cross Pairs", "Old Bargains"]
    assert list_item_keys(gm, "archetypes") == []
    assert list_item_keys(gm, "characters") == ["nessa"]
    assert get_settings(gm.build_context())["ties"] == "left"


def test_preset_undo_restores_imported_vocabulary(campaign):
    import_pack_source(campaign.gm, PACK_HEADER + 'vocabulary.exploit = "Triumph"')
    settings_before = get_settings(campaign.gm.build_context())

    run_undo(campaign.gm, campaign.gm.run_command("rules.preset", game="glorantha"))

    assert get_settings(campaign.gm.build_context()) == settings_before


def test_format_1_export_keeps_vocabulary_of_its_preset(db):
    seat = import_campaign(FORMAT_1_SAMPLE_PATH, None)

    vocabulary = get_campaign(get_latest_snapshot(seat.campaign.uid)).vocabulary
    assert vocabulary == get_presets()["glorantha"].vocabulary


def test_undo_keeps_scene_that_map_pin_targets(campaign):
    result = import_pack_source(campaign.gm, SMALL_PACK)
    image_uid = campaign.gm.run_command("page.upload", picture=build_image_upload()).uid
    page_fields = {"title": "Map", "text": f"![](image:{image_uid})", "readers": "table"}
    page_uid = campaign.gm.run_command("page.create", **page_fields).uid
    target_uid = Scene.objects.get().uid
    campaign.gm.run_command("pin.add", page=page_uid, image=image_uid, target=target_uid, x=1, y=1)

    run_undo(campaign.gm, result)

    assert list_item_keys(campaign.gm, "scenes") == ["the gate"]


def test_undo_deletes_all_scenes_in_one_statement(campaign):
    result = campaign.gm.run_command("pack.import", pack=STARTER_KEY)

    with CaptureQueriesContext(connection) as queries:
        campaign.gm.run_command("pack.undo", pack_import=result.uid)

    prefix = f'DELETE FROM "{Scene._meta.db_table}" '
    assert sum(query["sql"].startswith(prefix) for query in queries) == 1


def test_gm_label_is_shown_in_language_of_each_reader(campaign):
    vocabulary = '[vocabulary]\ngm_label = { en = "Keeper <of> lore", fr = "Gardienne" }'
    import_pack_source(campaign.gm, PACK_HEADER + vocabulary)

    for seat_client, label in (
        (campaign.english, "Keeper &lt;of&gt; lore"),
        (campaign.french, "Gardienne"),
    ):
        html = seat_client.get_html(campaign.build_url("people"))
        assert f'title="Greta · {label}"><span aria-hidden="true">{label[0]}' in html
        assert html.count(label) == 2


def test_undo_read_query_count_is_independent_of_scene_count(campaign):
    def count_undo_reads(scene_count):
        scenes = "".join(f'[[scenes]]\ntitle = "Gate {index}"\n' for index in range(scene_count))
        result = import_pack_source(campaign.gm, PACK_HEADER + scenes)
        with CaptureQueriesContext(connection) as queries:
            assert run_undo(campaign.gm, result).notice == "The import is undone."
        return sum(query["sql"].startswith("SELECT") for query in queries)

    assert count_undo_reads(2) >= count_undo_reads(20)
