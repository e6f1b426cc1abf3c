from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from campaigns.models import Event, PlaySession
from campaigns.transactions import lock_campaign
from campaigns.visibility import TABLE, build_audience
from sheets.actions import consequences
from sheets.change_origin import ChangeOrigin
from sheets.document.sheet import Entry
from sheets.events import CHARACTER_ARRIVED
from sheets.models import SheetVersion
from sheets.selectors.characters import get_truth_origins
from sheets.selectors.history import get_history_page, get_lineage
from tests.commands.sheets import create_hidden_character
from tests.invariants.crawler import crawl_campaign

BRIDGE_ORIGIN = ChangeOrigin("abcdefghij", "Does Col believe her?", "The rope bridge", TABLE)


def apply_consequence(campaign, consequence, *arguments):
    with lock_campaign(campaign.uid, campaign.gm.seat_uid) as context:
        return consequence(context, *arguments)


def summarize_history(seat_client, character_uid):
    groups, _ = get_history_page(seat_client.build_context(), character_uid, "")
    return [(group.last.cause, group.last.author, group.edit_count) for group in groups]


def crawl_all_text(campaign, seat_client):
    return " ".join(
        str(content) for _, _, content in crawl_campaign(campaign, seat_client).values()
    )


def test_history_groups_consecutive_edits_and_omits_hidden_ones(campaign, wren):
    campaign.english.run_command("truth.add", **wren.build_fields(wording="Quick"))
    created = ("creation", "Edith", 1)
    assert summarize_history(campaign.gm, wren.uid) == [
        ("edit", "Edith", 1),
        ("edit", "Greta", 1),
        ("edit", "Edith", 3),
        created,
    ]
    assert summarize_history(campaign.english, wren.uid) == [("edit", "Edith", 4), created]
    assert summarize_history(campaign.spectator, wren.uid) == [("edit", "Edith", 3), created]


def test_history_starts_new_group_after_gap(campaign, wren):
    with lock_campaign(campaign.uid):
        SheetVersion.objects.update(created_at=F("created_at") - timedelta(hours=1))
    campaign.english.run_command("truth.add", **wren.build_fields(wording="Quick"))
    assert [edit_count for _, _, edit_count in summarize_history(campaign.english, wren.uid)] == [
        1,
        3,
        1,
    ]


def test_player_pages_contain_no_secrets(campaign, wren):
    """The crawl covers versions, diffs, lineages and exports."""
    campaign.gm.run_command(
        "truth.edit", **wren.build_edit_fields(wren.gm_secret_id, "Claimed by the river")
    )
    apply_consequence(
        campaign, consequences.reveal_truth, wren.uid, wren.gm_secret_id, BRIDGE_ORIGIN
    )
    campaign.gm.run_command(
        "truth.secrecy", **wren.build_fields(entry=wren.public_truth_id, secrecy=2)
    )
    campaign.gm.run_command("truth.remove", **wren.build_fields(entry=wren.public_truth_id))
    secrets = ["Marked by the river", "She does not know", "s trust", "salt guild", "Forty marks"]
    gm_text, player_text = (
        crawl_all_text(campaign, campaign.gm),
        crawl_all_text(campaign, campaign.french),
    )
    assert [secret for secret in secrets if secret in gm_text] == secrets
    assert [secret for secret in secrets if secret in player_text] == []
    assert "Claimed by the river" in player_text


def test_show_character_keeps_earlier_versions_hidden(campaign):
    ferryman = create_hidden_character(campaign)
    character_uid = ferryman["character"]
    truth_id = campaign.gm.run_command("truth.add", wording="The duke in disguise", **ferryman).uid
    campaign.gm.run_command("truth.remove", entry=truth_id, **ferryman)
    campaign.gm.run_command("character.edit", name="A stranger", **ferryman)
    campaign.gm.run_command("character.show", **ferryman)
    assert summarize_history(campaign.english, character_uid) == [("showing", "Greta", 1)]
    assert get_lineage(campaign.english.build_context(), character_uid, truth_id) == []
    assert get_lineage(campaign.gm.build_context(), character_uid, truth_id)


def test_restore_adds_version_and_preserves_gm_secret(campaign, wren):
    curse = wren.get_sheet(campaign.gm).find_entry(wren.gm_secret_id)
    campaign.english.run_command(
        "sheet.restore", **wren.build_fields(moment=wren.get_first_version_uid())
    )
    assert wren.get_sheet(campaign.english).entries == ()
    assert wren.get_sheet(campaign.gm).entries == (curse,)
    assert summarize_history(campaign.english, wren.uid)[:2] == [
        ("restore", "Edith", 1),
        ("edit", "Edith", 3),
    ]


def test_lineage_includes_originating_scene(campaign, wren):
    apply_consequence(
        campaign,
        consequences.transform_truth,
        wren.uid,
        wren.public_truth_id,
        "Col's mistrust",
        BRIDGE_ORIGIN,
    )
    campaign.english.run_command(
        "truth.move", **wren.build_fields(entry=wren.public_truth_id, chapter=wren.chapter_id)
    )
    steps = get_lineage(campaign.french.build_context(), wren.uid, wren.public_truth_id)
    assert [(step.entry.wording, step.version.origin) for step in steps] == [
        ("Col's trust", None),
        ("Col's mistrust", BRIDGE_ORIGIN),
    ]
    assert (
        get_truth_origins(campaign.french.build_context(), wren.uid)[wren.public_truth_id]
        == BRIDGE_ORIGIN
    )


def test_restricted_scene_title_is_hidden_outside_audience(campaign, wren):
    restricted_origin = ChangeOrigin(
        "abcdefghij", "Does she steal it?", "The vault", build_audience(campaign.english.seat_uid)
    )
    apply_consequence(
        campaign,
        consequences.add_truth,
        wren.uid,
        "Traces",
        Entry("Ink-stained"),
        restricted_origin,
    )
    for page in ("sheet", "sheet_history"):
        url = campaign.build_url(page, wren.uid)
        assert [
            "The vault" in seat_client.get_html(url)
            for seat_client in (campaign.english, campaign.french)
        ] == [
            True,
            False,
        ]


def test_historical_sheet_resolves_event_and_session_uids(campaign, wren):
    with lock_campaign(campaign.uid) as context:
        session = context.create_row(
            PlaySession, number=1, audience="@table", ended_revision=context.revision
        )
        event = context.create_event(
            CHARACTER_ARRIVED(name="Wren"), audience=TABLE, character=wren.uid
        )
    campaign.english.run_command(
        "truth.edit", **wren.build_edit_fields(wren.public_truth_id, "Col's hatred")
    )
    for moment_uid in (session.uid, event.uid):
        html = campaign.french.get_html(campaign.build_url("sheet_at", wren.uid, moment_uid))
        assert "s trust" in html
        assert "hatred" not in html


def test_historical_sheet_returns_404_for_hidden_event(campaign, wren):
    hidden_event = Event.objects.filter(audience="").last()
    assert (
        campaign.french.client.get(
            campaign.build_url("sheet_at", wren.uid, hidden_event.uid)
        ).status_code
        == 404
    )


@pytest.mark.parametrize("entry", ["", "nothing", '"', "a\\", "1"])
def test_lineage_returns_404_for_unknown_truth(campaign, wren, entry):
    url = campaign.build_url("dialog", "lineage", character=wren.uid, entry=entry)
    assert campaign.french.client.get(url).status_code == 404


def test_history_pagination_is_complete_with_constant_query_count(campaign, wren):
    def count_first_page_queries(edit_count):
        for number in range(edit_count):
            (campaign.gm, campaign.english)[number % 2].run_command(
                "truth.add", **wren.build_fields(wording="Scar")
            )
        with CaptureQueriesContext(connection) as queries:
            get_history_page(campaign.gm.build_context(), wren.uid, "")
        return len(queries)

    assert count_first_page_queries(24) == count_first_page_queries(24)
    edit_count, start_uid = 0, ""
    while not edit_count or start_uid:
        groups, start_uid = get_history_page(campaign.gm.build_context(), wren.uid, start_uid)
        edit_count += sum(group.edit_count for group in groups)
    assert edit_count == SheetVersion.objects.count()
