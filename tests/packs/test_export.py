"""Exporting a campaign's set-up as a pack."""

import json

import pytest

from packs.selectors.existing_items import get_settings
from packs.selectors.pack_document import generate_keys
from packs.selectors.templates import list_templates
from rulesets.engine.json_lines import evaluate_odds_line
from rulesets.packs.reader import parse_pack
from rulesets.selectors.prism_options import get_prism_options
from rulesets.selectors.prisms import get_custom_prisms
from tests.support.packs import STARTER_KEY, export_pack_source, import_pack_source


def describe_game(gm):
    """Return the campaign's rules, odds and templates, with no uid."""
    context = gm.build_context()
    prisms = {prism.name: prism for prism in get_custom_prisms(context.snapshot).values()}
    odds = {}
    for name in prisms:
        sides = [[{"prism": name, "dice": 2}] * 2, [{"prism": "standard", "dice": 3}]]
        odds[name] = evaluate_odds_line(json.dumps({"sides": sides}), prisms)
    templates = [
        (
            template.kind,
            template.summary,
            template.sheet.name,
            template.sheet.voice,
            str(get_prism_options(context.snapshot)[template.sheet.worldview.prism].name),
            [chapter.title for chapter in template.sheet.chapters],
            [entry.wording for entry in template.sheet.entries],
        )
        for template in list_templates(context, "archetype", "ready_made", "prompts")
    ]
    return get_settings(context) | {"game": None}, prisms, odds, templates


def test_exported_pack_gives_same_rules_odds_and_archetypes_in_other_campaign(campaign):
    """Only the file passes between the two, and it has no uid, as between two sites."""
    gm, other_gm = campaign.gm, campaign.outsider
    gm.run_command("pack.import", pack=STARTER_KEY)
    gm.run_command("rules.preset", game="glorantha")
    gm.run_command("prism.save", name="Logic", size=8, score_7=1, score_8=2, cancel_faces=[1])
    campaign.set_rules(fate_gauge=True, ties="right", real_dice=False, worldviews=["logic"])
    source = export_pack_source(gm)

    import_pack_source(other_gm, source)

    _settings, prisms, _odds, templates = expected_description = describe_game(gm)
    assert (len(prisms), len(templates)) == (5, 8)
    assert describe_game(other_gm) == expected_description
    assert "own:" not in source


def test_export_with_secrets_is_same_after_round_trip(campaign):
    campaign.gm.run_command("pack.import", pack=STARTER_KEY, language="fr")
    hidden_uid = campaign.create_character("Le passeur")
    campaign.gm.run_command("truth.add", character=hidden_uid, wording="Borgne", secrecy=1)
    source = export_pack_source(campaign.gm, scenes="on", secrets="on")

    import_pack_source(campaign.outsider, source)

    other_source = export_pack_source(campaign.outsider, scenes="on", secrets="on")
    assert other_source == source.replace("The Salt Road", "Elsewhere")
    assert parse_pack(source).scenes[1].resolutions[0].obstacles[0].prism == "coup_de_sonde"


def test_export_includes_secrets_only_if_chosen(campaign):
    gm = campaign.gm
    gm.run_command("pack.import", pack=STARTER_KEY)
    scene_uid = gm.run_command("scene.create", title="Shore", truths="Gulls", live="on").uid
    gm.run_command("scene.note", scene=scene_uid, notes="SECRET-notes", forces="SECRET-forces")
    gm.run_command("scene_truth.add", scene=scene_uid, wording="SECRET-truth", hidden="on")
    gm.run_command("handout.add", scene=scene_uid, title="SECRET-handout")
    gm.run_command("cast.add", scene=scene_uid, name="SECRET-cast")
    gm.run_command("resolution.start", scene=scene_uid, prepared="on", focus="SECRET-focus")
    seats = [campaign.english.seat_uid]
    gm.run_command("scene.create", title="SECRET-limited", seats=seats, live="on", beside="on")
    shown_uid = campaign.create_character("Keeper")
    campaign.add_truth(shown_uid, "SECRET-entry", secrecy=2)
    gm.run_command("character.show", character=shown_uid)
    names = ("notes", "forces", "truth", "handout", "cast", "focus", "limited", "entry")
    secrets = [*(f"SECRET-{name}" for name in names), "The bare sands", "Each ringing", "Trouble"]

    public_source = export_pack_source(gm, scenes="on")
    full_source = export_pack_source(gm, scenes="on", secrets="on")

    assert [secret for secret in secrets if secret in public_source] == []
    assert [secret for secret in secrets if secret not in full_source] == []
    assert all(text in public_source for text in ("Shore", "Gulls", "Keeper", "Lost memories"))


def test_export_of_default_vocabulary_resets_vocabulary_of_importer(campaign):
    campaign.outsider.run_command("rules.preset", game="glorantha")

    import_pack_source(campaign.outsider, export_pack_source(campaign.gm))

    assert get_settings(campaign.outsider.build_context())["vocabulary"] == {}


def test_export_over_size_limit_redirects_with_message(campaign, monkeypatch):
    monkeypatch.setattr("rulesets.packs.reader.MAX_PACK_BYTES", 100)

    response = campaign.gm.client.get(campaign.build_url("download_pack"), follow=True)

    assert "does not fit in a pack (Expected 100 bytes at most)" in response.text


@pytest.mark.parametrize(
    ("names", "expected_keys"),
    [(["Été 2", "été!", "Logic"], ["ete", "ete_2", "logic_2"]), (["海", "7"], ["item", "item_2"])],
)
def test_generate_keys_returns_distinct_valid_keys(names, expected_keys):
    assert generate_keys(names, reserved_keys=["logic"]) == expected_keys
