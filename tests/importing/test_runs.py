"""Importing again, undoing, and rolling back."""

from datetime import timedelta
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest
from django.conf import settings

from campaigns.commands import CommandRejectedError
from campaigns.models import Image, PlaySession
from campaigns.transactions import lock_campaign
from exports.importing import runs
from exports.models import ImportedItem, ImportRun
from journal.models import MapPin, Page, PageVersion
from journal.selectors.link_targets import resolve_link_name
from search.models import IndexEntry
from sheets.models import Character
from sheets.selectors.characters import get_sheet
from tests.commands.journal import build_page_edit_fields
from tests.exports.helpers import export_files, import_files
from tests.importing.helpers import (
    HERO_NOTE,
    build_png,
    get_page,
    import_notes,
    import_path,
    list_findings,
    undo_import,
    write_files,
)
from tests.support.discord_logs import build_log, build_message

IGNORED_TABLES = ("imports.jsonl", "imported_items.jsonl", "/pages.jsonl")
FILES = {
    "Mill.md": "---\ntags: [old]\n---\nWheel\n\nSluice\n\nLoft",
    "heroes/Wren.md": HERO_NOTE,
    "heroes/wren.png": build_png(),
    "heroes/fire.png": build_png("red"),
    "log.json": build_log(build_message(1, "Rain"), build_message(2, "Mud")),
}
CHANGED_FILES = FILES | {
    "Mill.md": "---\ntags: [new]\n---\nBroken wheel\n\nSluice\n\nLoft",
    "Ford.md": "Shallow ![](ford.png)",
    "ford.png": build_png("blue"),
    "heroes/Wren.md": HERO_NOTE.replace("the tides", "the stars"),
    "log.json": build_log(
        *(build_message(n, text) for n, text in enumerate(["Hail", "Mud", "Sun"], 1))
    ),
}


def dump_content(campaign):
    """Return what the campaign stores, without its import runs and its times of last change."""
    files = export_files(campaign.uid)
    pages = list(Page.objects.values_list("title", "text", "folder", "tags"))
    tables = {name: data for name, data in files.items() if not name.endswith(IGNORED_TABLES)}
    image_paths = set((Path(settings.MEDIA_ROOT) / campaign.uid).glob("*"))
    return tables, pages, image_paths, dict(IndexEntry.objects.values_list("pk", "terms"))


def edit_page(campaign, title, text):
    uid = get_page(campaign, title).uid
    campaign.gm.run_command("page.edit", **build_page_edit_fields(uid, title=title, text=text))


def list_truths(campaign):
    sheet = get_sheet(campaign.gm.build_context(), Character.objects.get(name="Wren").uid)
    return [truth.wording for truth in sheet.truths]


def test_reimport_of_same_files_changes_nothing_even_after_campaign_moves(campaign):
    import_notes(campaign, FILES)
    content = dump_content(campaign)

    assert import_notes(campaign, FILES).report["counts"] == {"unchanged": 3}
    assert dump_content(campaign) == content

    campaign.uid = import_files(export_files(campaign.uid))
    assert import_notes(campaign, FILES).report["counts"] == {"unchanged": 3}


def test_reimport_merges_file_changes_with_site_edits(campaign):
    import_notes(campaign, FILES)
    edit_page(campaign, "Mill", "Wheel\n\nSluice\n\nDusty loft")
    campaign.add_truth(Character.objects.get().uid, "Limps")

    run = import_notes(campaign, CHANGED_FILES)

    mill = get_page(campaign, "Mill")
    assert (mill.text, mill.tags) == ("Broken wheel\n\nSluice\n\nDusty loft", ["new"])
    assert {"Reads the stars", "Limps"} <= set(list_truths(campaign)) - {"Reads the tides"}
    assert len(list_truths(campaign)) == 4
    posts = PlaySession.objects.get().events.order_by("pk")
    assert [post.text for post in posts] == ["Hail", "Mud", "Sun"]
    assert (run.report["counts"], list_findings(run)) == ({"updated": 3, "page": 1, "image": 1}, [])


def test_reimport_keeps_both_sides_of_conflict_and_reports_it(campaign):
    import_notes(campaign, FILES)
    edit_page(campaign, "Mill", "Painted wheel\n\nSluice\n\nLoft")

    run = import_notes(campaign, CHANGED_FILES)

    assert get_page(campaign, "Mill").text == "Painted wheel\nBroken wheel\n\nSluice\n\nLoft"
    assert list_findings(run) == [("conflict", "Mill.md", "")]


def test_reimport_does_not_restore_deleted_page(campaign):
    import_notes(campaign, {"Mill.md": "Wheel"})
    campaign.gm.run_command("page.delete", page=get_page(campaign, "Mill").uid)

    run = import_notes(campaign, {"Mill.md": "New wheel"})

    assert (list_findings(run), Page.objects.get().text) == ([("deleted", "Mill.md", "")], "Wheel")


@pytest.mark.django_db(transaction=True)
def test_undo_restores_content_from_before_each_import(campaign):
    empty_content = dump_content(campaign)
    first_run = import_notes(campaign, FILES)
    first_content = dump_content(campaign)
    second_run = import_notes(campaign, CHANGED_FILES)
    assert "Sun" in campaign.gm.get_html(campaign.build_url("table"))

    undo_import(campaign, second_run)
    assert dump_content(campaign) == first_content
    assert "Sun<" not in campaign.gm.get_html(campaign.build_url("table"))

    undo_import(campaign, first_run)
    assert dump_content(campaign) == empty_content
    assert (first_run.state, ImportedItem.objects.count()) == ("undone", 0)
    assert import_notes(campaign, FILES).report["counts"]["session"] == 1


def test_undo_keeps_and_reports_what_was_edited_or_used(campaign):
    run = import_notes(campaign, FILES | {"Ford.md": "Shallow"})
    edit_page(campaign, "Mill", "Rebuilt")
    wren_uid = Character.objects.get().uid
    campaign.gm.run_command(
        "character.assign", character=wren_uid, players=[campaign.english.seat_uid]
    )
    rain = PlaySession.objects.get().events.get(text="Rain")
    campaign.gm.run_command("correction.add", entry=rain.uid, text="Drizzle")

    undo_import(campaign, run)

    assert [page.title for page in Page.objects.all()] == ["Mill"]
    assert [post.text for post in PlaySession.objects.get().events.all()] == ["Rain"]
    assert Image.objects.count() == 2
    assert {path for _reason, path, _detail in list_findings(run)} == {
        "Mill.md",
        "heroes/Wren.md",
        "log.json",
    }
    assert import_notes(campaign, FILES).report["counts"] == {"unchanged": 2, "updated": 1}


def test_failure_at_any_step_leaves_campaign_as_it_was(campaign):
    import_notes(campaign, FILES)
    content = dump_content(campaign)

    for failing_step in count():
        steps = count()

        def fail_at_step(_fraction, steps=steps, failing_step=failing_step):
            if next(steps) == failing_step:
                raise KeyboardInterrupt

        try:
            import_notes(campaign, CHANGED_FILES, on_progress=fail_at_step)
        except KeyboardInterrupt:
            assert (dump_content(campaign), ImportRun.objects.count()) == (content, 1)
        else:
            break
    assert failing_step > 5


def test_import_past_image_quota_is_rejected_whole(campaign, settings):
    settings.CAMPAIGN_QUOTA_MB = 100 / 1024 / 1024

    with pytest.raises(CommandRejectedError, match="MB of images"):
        import_notes(campaign, FILES)

    assert (Image.objects.count(), ImportRun.objects.count()) == (0, 0)


def test_run_of_dead_process_blocks_other_imports_until_it_is_rolled_back(campaign):
    with (
        patch.object(runs, "_finish_run", side_effect=SystemExit),
        patch.object(runs, "_roll_back_run"),
        pytest.raises(SystemExit),
    ):
        import_notes(campaign, FILES)
    runs.roll_back_abandoned_runs()
    with pytest.raises(CommandRejectedError, match="Another import is under way"):
        import_notes(campaign, FILES)
    assert PageVersion.objects.exists()

    with patch.object(runs, "ABANDONED_RUN_TIMEOUT", timedelta(0)):
        runs.roll_back_abandoned_runs()

    for model in (PageVersion, Character, PlaySession, Image, ImportRun):
        assert not model.objects.exists()


def test_import_into_read_only_campaign_is_rejected(campaign):
    with lock_campaign(campaign.uid) as context:
        context.update_campaign(read_only=True)

    with pytest.raises(CommandRejectedError, match="read-only"):
        import_notes(campaign, FILES)


def test_reimport_updates_renamed_files_and_keeps_links_to_former_path(campaign):
    files = {"Towns/Mill.md": "Wheel", "Ford.md": "Shallow", "heroes/Wren.md": HERO_NOTE}
    import_notes(campaign, files)
    mill_uid = get_page(campaign, "Mill").uid
    files["Ruins/Old mill.md"] = files.pop("Towns/Mill.md")
    files["heroes/Bird.md"] = files.pop("heroes/Wren.md")

    import_notes(campaign, files)

    assert (get_page(campaign, "Old mill", folder="Ruins").uid, Page.objects.count()) == (
        mill_uid,
        2,
    )
    assert Character.objects.count() == 1
    targets, _heading = resolve_link_name(campaign.gm.build_context(), "Towns/Mill")
    assert [target.uid for target in targets] == [mill_uid]

    import_notes(campaign, files | {"Ruins/Old mill.md": "Rubble", "Towns/Mill.md": "Rebuilt"})

    assert Page.objects.get(uid=mill_uid).text == "Rubble"
    assert get_page(campaign, "Mill").text == "Rebuilt"


@pytest.mark.parametrize(
    ("changes", "expected_counts"),
    [
        ({"1.md": "Uno"}, {"updated": 1, "unchanged": 2}),
        ({"1.md": "Uno", "2.md": "Dos"}, {"page": 3}),
    ],
)
def test_directory_with_another_name_is_update_only_if_most_notes_are_unchanged(
    campaign, tmp_path, changes, expected_counts
):
    files = {"1.md": "One", "2.md": "Two", "3.md": "Three"}
    import_notes(campaign, files)

    run = import_path(campaign, write_files(tmp_path / "notes (1)", files | changes))

    assert run.report["counts"] == expected_counts


def test_undo_keeps_aliases_and_tags_that_were_typed_after_import(campaign):
    first_run = import_notes(campaign, {"Mill.md": "---\ntags: [a, old]\n---\nWheel"})
    second_run = import_notes(campaign, {"Mill.md": "---\ntags: [a, new]\n---\nWheel"})
    mill_uid = get_page(campaign, "Mill").uid
    campaign.gm.run_command("page.describe", page=mill_uid, tags="mine, a, new")

    undo_import(campaign, second_run)
    undo_import(campaign, first_run)

    assert get_page(campaign, "Mill").tags == ["mine", "a", "old"]
    assert list_findings(first_run) == [("kept", "Mill.md", "")]


def test_undo_keeps_page_that_map_pin_targets(campaign):
    import_notes(campaign, {"Map.md": "![](map.png)", "map.png": build_png()})
    run = import_notes(campaign, {"Mill.md": "Wheel", "Ford.md": "Shallow"})
    with lock_campaign(campaign.uid) as context:
        map_fields = {"page_id": get_page(campaign, "Map").pk, "image_id": Image.objects.get().pk}
        context.create_row(MapPin, target=get_page(campaign, "Mill").uid, x=1, y=1, **map_fields)

    undo_import(campaign, run)

    assert {page.title for page in Page.objects.all()} == {"Map", "Mill"}
