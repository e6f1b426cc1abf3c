import codecs

import pytest
from django.forms.models import model_to_dict

from campaigns.models import Campaign, Event, PlaySession, Seat
from campaigns.transactions import lock_campaign
from exports.format import RECORD_CLASSES
from exports.format.record import list_references, list_revision_fields
from exports.selectors.row_selection import get_record_queryset
from resolution.loaders.rolls import build_roll_data
from resolution.models import Roll
from sheets.selectors.history import get_sheet_at_revision
from tests.commands import CASES
from tests.exports.helpers import (
    create_seat_client,
    export_files,
    import_files,
    list_upload_paths,
    read_table,
)


def get_rows(record_class, campaign_uid):
    return get_record_queryset(record_class, Campaign.objects.get(uid=campaign_uid).pk)


def test_round_trip_preserves_export_with_every_model(full_campaign):
    assert [
        record_class.table
        for record_class in RECORD_CLASSES
        if not get_rows(record_class, full_campaign.uid)
    ] == []
    first_export = export_files(full_campaign.uid)

    assert export_files(import_files(first_export)) == first_export


def test_round_trip_preserves_rows_and_order(full_campaign):
    imported_uid = import_files(export_files(full_campaign.uid))

    for record_class in RECORD_CLASSES:
        foreign_key_fields = [
            reference.field
            for reference in list_references(record_class)
            if reference.is_foreign_key
        ]
        ignored_fields = ["id", "campaign", "players", "holders", "file", "command", "touched"]
        ignored_fields.append("inherited_revision")
        ignored_fields += [*foreign_key_fields, *list_revision_fields(record_class)]
        ignored_fields += record_class.excluded_fields if record_class.orm_model is Campaign else []
        before, after = (
            [
                model_to_dict(row, exclude=ignored_fields)
                for row in get_rows(record_class, campaign_uid)
            ]
            for campaign_uid in (full_campaign.uid, imported_uid)
        )
        receipts = [
            row for row in before if record_class.orm_model is Event and not row["audience"]
        ]
        assert after == [row for row in before if row not in receipts], record_class


def export_after_import(files, seat_uid):
    """Import `files` and export them as `seat_uid`, in the role that it had before the import."""
    imported_uid = import_files(files)
    if seat_uid:
        [role] = [seat["role"] for seat in read_table(files, "seats") if seat["uid"] == seat_uid]
        with lock_campaign(imported_uid) as context:
            context.update_row(Seat, seat_uid, role=role)
    return export_files(imported_uid, seat_uid)


@pytest.mark.parametrize("client_name", ["gm", "english", "spectator"])
def test_round_trip_preserves_seat_export(full_campaign, client_name):
    seat_uid = getattr(full_campaign, client_name).seat_uid
    first_export = export_files(full_campaign.uid, seat_uid)

    assert export_after_import(first_export, seat_uid) == first_export


@pytest.mark.every_command
@pytest.mark.parametrize("case", CASES, ids=str)
def test_round_trip_succeeds_after_every_command(campaign, case):
    author, fields = case.arrange(campaign)
    author.run_command(case.command, **fields)

    for seat_uid in (None, campaign.french.seat_uid):
        first_export = export_files(campaign.uid, seat_uid)
        assert export_after_import(first_export, seat_uid) == first_export


def test_round_trip_preserves_sheet_history(full_campaign):
    def list_sheet_states(gm):
        context = gm.build_context()
        revisions = [*context.query_visible(Event).order_by("pk").values_list("revision")]
        revisions += (
            context.query_visible(PlaySession).filter(number=1).values_list("ended_revision")
        )
        return [
            get_sheet_at_revision(context, full_campaign.ysolde_uid, revision)
            for (revision,) in revisions
        ]

    imported_uid = import_files(export_files(full_campaign.uid))

    assert list_sheet_states(
        create_seat_client(imported_uid, full_campaign.gm.seat_uid)
    ) == list_sheet_states(full_campaign.gm)
    assert len(set(list_sheet_states(full_campaign.gm))) > 2


def test_import_rethrows_unrevealed_dice_of_partially_revealed_roll(full_campaign, monkeypatch):
    files = export_files(full_campaign.uid, full_campaign.gm.seat_uid)
    monkeypatch.setattr("rulesets.dice.throw_die", lambda size: 6)
    gm, roll = (
        create_seat_client(import_files(files), full_campaign.gm.seat_uid),
        full_campaign.partial_roll.roll,
    )

    def get_roll_view():
        return build_roll_data(gm.build_context().query_visible(Roll).get(uid=roll.uid)).public_view

    assert get_roll_view() == roll.public_view
    gm.run_command("roll.reveal", **full_campaign.partial_roll.build_roll_fields())
    assert [
        [die.face for die in contribution.dice] for contribution in get_roll_view().contributions
    ] == [[2, 3], [6, 6, 6]]
    assert get_roll_view().verdict.winner == 1


def test_import_twice_creates_two_campaigns_with_separate_images(sample_files, campaign):
    before = list_upload_paths()

    first_uid, second_uid = (
        import_files(sample_files, campaign.english.user),
        import_files(sample_files),
    )

    assert first_uid != second_uid
    added_paths = [path for path in list_upload_paths() - before if path.is_file()]
    assert sorted(path.parent.name for path in added_paths) == sorted([first_uid, second_uid] * 4)
    assigned_seats = Seat.objects.filter(campaign__uid__in=[first_uid, second_uid]).exclude(
        holders=None
    )
    assert [(seat.campaign.uid, seat.role) for seat in assigned_seats] == [(first_uid, "gm")]


def test_imported_campaign_supports_search_and_commands(sample_files):
    edith = create_seat_client(
        import_files(sample_files), read_table(sample_files, "seats")[1]["uid"]
    )
    edith.run_command("post.write", text="Onward again")

    results_html = edith.get_html(f"/c/{edith.campaign_uid}/search/?q=onward")

    assert results_html.count("<mark>Onward</mark>") == 2


def test_import_accepts_manually_rezipped_export(sample_files):
    def add_bom_and_crlf(name, content):
        is_text = ".json" in name
        return codecs.BOM_UTF8 + content.replace(b"\n", b"\r\n") + b"\r\n" if is_text else content

    os_metadata_files = {
        "__MACOSX/Salt/._manifest.json": b"\0\5",
        "Salt/.DS_Store": b"\0",
        "Salt/tables/": b"",
    }
    for separator in "/\\":
        rezipped_files = {
            f"Salt/{name}".replace("/", separator): add_bom_and_crlf(name, content)
            for name, content in sample_files.items()
        }
        assert export_files(import_files(os_metadata_files | rezipped_files)) == export_files(
            import_files(sample_files)
        )


def test_export_omits_images_with_missing_files(full_campaign):
    for path in list_upload_paths():
        if path.parent.name == full_campaign.uid:
            path.unlink()

    files = export_files(full_campaign.uid)

    assert files["tables/images.jsonl"] == b""
    assert export_files(import_files(files)) == files
