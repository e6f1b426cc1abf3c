"""Every editor merges a save with concurrent ones, using the bases that its own HTML carries."""

import json
from urllib.parse import parse_qsl

import pytest
from bs4 import BeautifulSoup
from django import forms

from campaigns.commands import COMMANDS, CommandRejectedError
from campaigns.components.conflicts import ConflictDialog
from campaigns.models import Campaign, Event, PlaySession, Seat
from realtime.rendering import render_component
from regard_site.server.socket_limits import MAX_MESSAGE_BYTES
from resolution.models import Bet, Contribution, Handout, Resolution, Scene, SceneTruth
from rulesets.models import CustomPrism, RandomTable, TableRules
from tests.commands.journal import build_page_edit_fields, create_page
from tests.commands.oracles import WEATHER_FIELDS, create_random_table
from tests.commands.prisms import OMENS_PRISM_FIELDS

COMMANDS_WITHOUT_BASE = {
    "It adds text, and overwrites none": """
        bet.add cast.add chapter.add character.create contribution.add correction.add page.create
        character.compose
        post.write resolution.narrate resolution.start roll.correct roll.escalate roll.resume
        roll.state_successes roll.state_verdict safety.add scene.create scene_truth.add truth.add
        dice.roll oracle.ask random_table.create
    """,
    "Its text is a code or an id": """
        bet.restore chapter.move chapter.reveal chapter.secrecy chapter.unhide discord.set_user
        contribution.restore roll.pattern roll.play roll.type safety.remove scene.set
        rules.restore sheet.recover truth.move truth.secrecy
    """,
    "It records the wording that it replaces, in `Consequence.was`": """
        consequence.accept consequence.write
    """,
    "It moves or tags pages, and can be reversed": "folder.rename pages.move pages.tag",
    "The stored value is a credential that is never displayed": "discord.save",
}


def has_text_field(form_class):
    return any(
        isinstance(field, forms.CharField) and not field.widget.is_hidden
        for field in form_class.base_fields.values()
    )


def read_editor_fields(campaign, url, command, condition=""):
    """Return the query and the bases of the form or button that sends `command` at `url`."""
    page = BeautifulSoup(campaign.gm.get_html(url), "html.parser")
    element = page.select_one(f':is([data-do="{command}"], [data-do^="{command}?"]){condition}')
    if element.has_attr("form"):
        form = page.find(id=element["form"])
    else:
        form = element.find_parent("form") or element
    hidden_inputs = form.select("[type=hidden][value]:not([name=base])")
    fields = {"base": [field["value"] for field in form.select("[name=base]")]}
    fields |= {field["name"]: field["value"] for field in hidden_inputs}
    return fields | dict(parse_qsl(element["data-do"].partition("?")[2]))


def capture_conflict(campaign, command, **fields):
    with pytest.raises(CommandRejectedError, match="someone changed this") as error:
        campaign.gm.run_command(command, **fields)
    assert isinstance(error.value.dialog, ConflictDialog)
    return error.value.dialog


def build_editor_url(campaign, command):
    """Create what `command` edits, and return the URL of its editor."""
    run_command = campaign.gm.run_command
    match command:
        case "campaign.rename":
            return campaign.build_url("settings")
        case "campaign.starting_chapters":
            dialog, params = "starting-chapters", {}
        case "prism.save":
            return campaign.build_url("prisms", edit=run_command(command, **OMENS_PRISM_FIELDS).uid)
        case "random_table.edit":
            dialog, params = "random_table_edit", {"table": create_random_table(campaign)}
        case "seat.rename":
            dialog, params = "seat-name", {"seat": campaign.english.seat_uid}
        case "post.edit":
            dialog, params = "post", {"post": run_command("post.write", text="Old").uid}
        case "scene.edit":
            dialog, params = "scene_edit", {"scene": campaign.scene_uid}
        case "scene.note":
            dialog, params = "scene_notes", {"scene": campaign.scene_uid}
        case "scene_truth.edit":
            truth = run_command("scene_truth.add", scene=campaign.scene_uid, wording="Old")
            dialog, params = "scene_truth", {"truth": truth.uid}
        case "handout.edit":
            handout = run_command("handout.add", scene=campaign.scene_uid, title="Old")
            dialog, params = "handout_edit", {"handout": handout.uid}
        case "session.edit":
            dialog, params = "session", {"session": run_command("session.start").uid}
        case "resolution.frame":
            return campaign.build_url("table", resolution=campaign.resolution.uid)
        case "contribution.set_up":
            obstacles = Contribution.objects.filter(resolution__uid=campaign.resolution.uid, side=1)
            dialog = "contribution"
            params = {"resolution": campaign.resolution.uid, "contribution": obstacles.get().uid}
        case "bet.reword":
            bets = Bet.objects.filter(resolution__uid=campaign.resolution.uid)
            dialog, params = "bet", {"bet": bets.first().uid}
    return campaign.build_url("dialog", dialog, **params)


def test_command_with_text_field_has_base_or_listed_reason():
    names_without_base = {
        name
        for name, command in COMMANDS.items()
        if has_text_field(command.form) and "base" not in command.form.base_fields
    }
    listed_names = set(" ".join(COMMANDS_WITHOUT_BASE.values()).split())
    assert names_without_base == listed_names


@pytest.mark.parametrize(
    ("command", "model", "field"),
    [
        ("campaign.rename", Campaign, "name"),
        ("seat.rename", Seat, "name"),
        ("post.edit", Event, "text"),
        ("scene.edit", Scene, "title"),
        ("scene.note", Scene, "forces"),
        ("scene_truth.edit", SceneTruth, "wording"),
        ("handout.edit", Handout, "title"),
        ("session.edit", PlaySession, "recap"),
        ("resolution.frame", Resolution, "left_outcome"),
        ("resolution.frame", Resolution, "stakes"),
        ("contribution.set_up", Contribution, "name"),
        ("contribution.set_up", Contribution, "intention"),
        ("bet.reword", Bet, "wording"),
        ("prism.save", CustomPrism, "name"),
        ("random_table.edit", RandomTable, "name"),
    ],
)
def test_editor_shows_both_texts_after_concurrent_edit(campaign, command, model, field):
    required_fields = {"prism.save": OMENS_PRISM_FIELDS, "random_table.edit": WEATHER_FIELDS}
    fields = required_fields.get(command, {})
    url = build_editor_url(campaign, command)
    fields = fields | read_editor_fields(campaign, url, command, f":has([data-base={field}])")
    campaign.gm.run_command(command, **fields | {field: "Sabre"})

    fields[field] = "Rapier"
    dialog = capture_conflict(campaign, command, **fields)
    assert [span.text for span in dialog.sections[0].spans] == ["Sabre", "Rapier"]
    for choice, expected in (("theirs", "Sabre"), ("mine", "Rapier")):
        campaign.gm.run_command(command, **fields, conflict_choice=f"{choice}:{dialog.token}")
        assert model.objects.filter(**{field: expected}).exists()


@pytest.mark.parametrize(
    ("edit_command", "command", "model", "field"),
    [
        ("scene_truth.edit", "scene_truth.remove", SceneTruth, "wording"),
        ("handout.edit", "handout.remove", Handout, "title"),
        ("bet.reword", "bet.withdraw", Bet, "wording"),
        ("post.edit", "post.retract", Event, "text"),
    ],
)
def test_deletion_asks_first_after_concurrent_edit(campaign, edit_command, command, model, field):
    url = build_editor_url(campaign, edit_command)
    fields = read_editor_fields(campaign, url, command)
    campaign.gm.run_command(edit_command, **fields | {field: "Sabre"})

    dialog = capture_conflict(campaign, command, **fields)
    assert (dialog.is_deletion, dialog.sections[0].spans[0].text) == (True, "Sabre")
    campaign.gm.run_command(command, **fields, conflict_choice=f"mine:{dialog.token}")
    assert not model.objects.filter(**{field: "Sabre"}).exists()


def test_delete_page_asks_first_only_after_concurrent_edit(campaign):
    url = campaign.build_url("journal_page", page := create_page(campaign.gm))
    stale_fields = read_editor_fields(campaign, url, "page.delete")
    campaign.english.run_command("page.edit", **build_page_edit_fields(page, text="Sabre"))

    assert capture_conflict(campaign, "page.delete", **stale_fields).is_deletion
    fields = read_editor_fields(campaign, url, "page.delete")
    assert campaign.gm.run_command("page.delete", **fields).undo


def test_save_prism_keeps_concurrent_change_of_parts_when_renaming(campaign):
    url = build_editor_url(campaign, "prism.save")
    fields = OMENS_PRISM_FIELDS | read_editor_fields(campaign, url, "prism.save")
    campaign.gm.run_command("prism.save", **fields | {"divisor": 9})
    campaign.gm.run_command("prism.save", **fields | {"name": "Signs"})

    prism = CustomPrism.objects.get()
    assert (prism.name, prism.parts["divisor"]) == ("Signs", 9)
    capture_conflict(campaign, "prism.save", **fields | {"divisor": 8})


def test_set_table_rules_saves_only_changed_field(campaign):
    campaign.set_rules(fate_gauge=True, real_dice=True)
    campaign.gm.run_command("rules.set", ties="escalate", changed_field="real_dice")
    assert TableRules.objects.values_list("fate_gauge", "real_dice").get() == (True, False)


def test_conflict_choice_is_rejected_after_another_edit(campaign):
    fields = build_page_edit_fields(page := create_page(campaign.gm, text="One"), text="Eins")
    campaign.english.run_command("page.edit", **build_page_edit_fields(page, text="Un"))
    token = capture_conflict(campaign, "page.edit", **fields).token
    campaign.english.run_command("page.edit", **build_page_edit_fields(page, text="Uno"))

    dialog = capture_conflict(campaign, "page.edit", **fields, conflict_choice=f"mine:{token}")
    assert dialog.sections[0].spans[0].text == "Uno"


def test_conflict_dialog_fits_one_frame_at_page_length_limit(campaign):
    page = create_page(campaign.gm)
    fields = build_page_edit_fields(page, text="😀." * 100_000)
    campaign.english.run_command("page.edit", **build_page_edit_fields(page, text="𠮷" * 200_000))

    html = render_component(capture_conflict(campaign, "page.edit", **fields), campaign.uid)
    assert len(json.dumps(html)) < MAX_MESSAGE_BYTES


def test_merged_text_is_rejected_above_length_limit(campaign):
    page = create_page(campaign.gm, text="Middle")
    fields = build_page_edit_fields(page, text="Middle\n" + "a" * 150_000)
    their_fields = build_page_edit_fields(page, text="b" * 150_000 + "\nMiddle")
    campaign.english.run_command("page.edit", **their_fields)

    with pytest.raises(CommandRejectedError, match=r"saved while you were writing.*200000"):
        campaign.gm.run_command("page.edit", **fields)


def test_starting_chapters_merge_concurrent_edits_by_line(campaign):
    command = "campaign.starting_chapters"
    campaign.gm.run_command(command, titles="Origins\nBonds")
    fields = read_editor_fields(campaign, build_editor_url(campaign, command), command)
    campaign.gm.run_command(command, **fields, titles="Roots\nBonds")
    campaign.gm.run_command(command, **fields, titles="Origins\nBonds\nTraces")

    assert Campaign.objects.get(uid=campaign.uid).starting_chapters == ["Roots", "Bonds", "Traces"]
