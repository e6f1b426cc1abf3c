import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.selectors import find_running_session
from campaigns.transactions import lock_campaign
from campaigns.visibility import GMS, TABLE
from resolution.models import Bet
from resolution.scenes.actions.truths import (
    remove_truth_as_consequence,
    reword_truth_as_consequence,
)
from search import encoding
from sheets.actions import versioning
from sheets.document.sheet import Chapter, Secrecy, Sheet
from tests.commands.chronicle import create_correction
from tests.commands.journal import build_page_edit_fields, create_page
from tests.commands.sheets import CharacterFixture, create_hidden_character
from tests.search.helpers import create_post, get_results, search_lines
from tests.support.campaign import CampaignFixture
from tests.support.resolution_driver import ResolutionDriver


@pytest.mark.parametrize(
    ("query_text", "expected"),
    [("elo", "Élo"), ("ELOISE", "Éloïse"), ("d'arcy", "D’Arcy"), ("京都", "京都")],
)
def test_search_ignores_case_accents_and_apostrophes(campaign, query_text, expected):
    create_post(campaign.gm, "**Éloïse** rides with D’Arcy to 東京都.")
    create_post(campaign.gm, "Below the melon, 都京.")

    assert [mark.text for mark in get_results(campaign, campaign.english, query_text)("mark")] == [
        expected
    ]


def test_search_finds_whisper_only_for_its_audience(campaign):
    create_post(
        campaign.english, "The letter is forged.", voice="whisper", to=[campaign.french.seat_uid]
    )

    assert [
        len(search_lines(campaign, seat_client, "forged")) for seat_client in campaign.members
    ] == [
        0,
        1,
        1,
        0,
    ]
    assert not search_lines(campaign, campaign.gm, "forged", **{"as": campaign.english.seat_uid})
    # The GM is outside the audience above, and inside this one.
    create_post(campaign.english, "The seal is stolen.", voice="whisper", to=[campaign.gm.seat_uid])
    assert [len(search_lines(campaign, client, "stolen")) for client in campaign.members] == [
        1,
        1,
        0,
        0,
    ]
    assert campaign.outsider.client.get(campaign.build_url("search", q="forged")).status_code == 404


def test_search_omits_edited_retracted_hidden_and_deleted_text(campaign):
    edited, retracted = (
        create_post(campaign.gm, "A heron."),
        create_post(campaign.gm, "Two herons."),
    )
    hidden, deleted = (
        create_page(campaign.gm, text="A heronry."),
        create_page(campaign.gm, text="Heron soup."),
    )
    assert len(search_lines(campaign, campaign.english, "heron")) == 4

    campaign.gm.run_command("post.edit", post=edited, text="A crane.")
    campaign.gm.run_command("post.retract", post=retracted)
    campaign.gm.run_command("page.share", page=hidden, readers="gm")
    campaign.gm.run_command("page.delete", page=deleted)

    assert search_lines(campaign, campaign.english, "heron") == []
    assert search_lines(campaign, campaign.gm, "heron") == ["A heronry."]
    assert search_lines(campaign, campaign.english, "crane") == ["A crane."]


def test_search_hides_prepared_scene_and_private_notes(campaign):
    scene = campaign.gm.run_command("scene.create", title="The ferry").uid
    campaign.gm.run_command("scene_truth.add", scene=scene, wording="The ferry leaks")
    campaign.gm.run_command(
        "scene_truth.add", scene=scene, wording="The ferryman lies", hidden="on"
    )
    assert len(search_lines(campaign, campaign.gm, "ferry")) == 3
    campaign.gm.run_command("scene.note", scene=scene, notes="The ferry will sink.")
    assert (
        len(search_lines(campaign, campaign.gm, "ferry")),
        search_lines(campaign, campaign.english, "ferry"),
    ) == (4, [])

    campaign.gm.run_command("scene.open", scene=scene)
    assert search_lines(campaign, campaign.english, "ferry") == ["The ferry", "The ferry leaks"]
    assert len(search_lines(campaign, campaign.gm, "ferry")) == 4


def test_search_finds_past_world_wordings_for_their_audience(campaign):
    truth = campaign.gm.run_command(
        "scene_truth.add", wording="The king is a fraud", hidden="on"
    ).uid
    for wording, action in (("The king is ill", "reveal"), ("The king is dead", "reveal")):
        with lock_campaign(campaign.uid, campaign.gm.seat_uid) as context:
            reword_truth_as_consequence(context, truth, wording, "")
        campaign.gm.run_command(f"scene_truth.{action}", truth=truth)

    assert search_lines(campaign, campaign.english, "king") == [
        "The king is dead",
        "The king is ill",
    ]
    assert len(search_lines(campaign, campaign.gm, "king")) == 3
    with lock_campaign(campaign.uid, campaign.gm.seat_uid) as context:
        remove_truth_as_consequence(context, truth, "")
    assert search_lines(campaign, campaign.english, "king") == ["The king is dead"]


def test_search_hides_prepared_resolution_and_its_bets(campaign):
    play = ResolutionDriver(campaign, focus="Who pays the toll?", prepared="on")
    play.add_bets(campaign.gm, "The toll is doubled", side=1)
    assert (
        len(search_lines(campaign, campaign.gm, "toll")),
        search_lines(campaign, campaign.english, "toll"),
    ) == (2, [])

    campaign.gm.run_command("resolution.open", resolution=play.uid)
    assert search_lines(campaign, campaign.english, "toll") == [
        "Who pays the toll?",
        "The toll is doubled",
    ]


def test_search_respects_sheet_entry_secrecy(campaign):
    CharacterFixture(campaign)

    for word, expected in (("trust", [1, 1, 1]), ("forty", [1, 1, 0]), ("river", [1, 0, 0])):
        assert [
            len(search_lines(campaign, seat_client, word)) for seat_client in campaign.members[:3]
        ] == expected


def test_search_hides_past_wording_of_hidden_truth(campaign):
    wren = CharacterFixture(campaign)
    campaign.english.run_command(
        "truth.edit", **wren.build_edit_fields(wren.public_truth_id, "Col's mistrust")
    )
    assert search_lines(campaign, campaign.french, "col") == ["Col's mistrust", "Col's trust"]
    assert "ancienne formulation" in get_results(campaign, campaign.french, "trust").text

    campaign.english.run_command(
        "truth.secrecy", **wren.build_fields(entry=wren.public_truth_id, secrecy=1)
    )
    assert search_lines(campaign, campaign.french, "col") == []
    assert search_lines(campaign, campaign.gm, "col") == ["Col's mistrust", "Col's trust"]


def test_search_hides_secret_past_wording_of_revealed_truth(campaign):
    wren = CharacterFixture(campaign)
    campaign.gm.run_command(
        "truth.edit", **wren.build_edit_fields(wren.gm_secret_id, "Loved by the river")
    )
    campaign.gm.run_command(
        "truth.secrecy", **wren.build_fields(entry=wren.gm_secret_id, secrecy=0)
    )

    assert search_lines(campaign, campaign.english, "river") == ["Loved by the river"]
    assert len(search_lines(campaign, campaign.gm, "river")) == 2


def test_search_filters_by_visible_character_and_session(campaign):
    wren = CharacterFixture(campaign)
    campaign.gm.run_command("session.start")
    create_post(campaign.english, "Trust me.", character=wren.uid)
    campaign.gm.run_command(
        "session.end", session=find_running_session(campaign.gm.build_context().snapshot).uid
    )
    campaign.gm.run_command("session.start")
    create_post(campaign.gm, "Trust nobody.")

    assert search_lines(campaign, campaign.french, "trust", character=wren.uid) == [
        "Col's trust",
        "Trust me.",
    ]
    assert search_lines(campaign, campaign.french, "trust", session=2) == ["Trust nobody."]
    for unknown in (create_hidden_character(campaign), {"character": "nobody"}):
        assert (
            campaign.french.client.get(
                campaign.build_url("search", q="trust", **unknown)
            ).status_code
            == 404
        )


def test_search_paginates_newest_first(campaign):
    for number in range(45):
        create_post(campaign.gm, f"Bell {number}")
        create_post(campaign.gm, "Bell unheard", voice="whisper", to=[campaign.french.seat_uid])
    create_page(campaign.gm, text="A bell.")

    more_links = get_results(campaign, campaign.english, "bell").select("a.quiet")
    assert [link["href"] for link in more_links] == ["?q=bell&kind=log"]
    assert search_lines(campaign, campaign.english, "bell", kind="pages") == ["A bell."]
    last_page = search_lines(campaign, campaign.english, "bell", kind="posts", leaf=3)
    assert last_page == [f"Bell {number}" for number in (4, 3, 2, 1, 0)]


def test_search_reports_truncation_after_visible_near_misses(campaign, monkeypatch):
    monkeypatch.setattr("search.results.MAX_NEAR_MISS_COUNT", 2)
    create_post(campaign.gm, "The old mill.")
    for _ in range(2):
        create_post(campaign.gm, "The mill is old.", voice="whisper", to=[campaign.french.seat_uid])

    assert search_lines(campaign, campaign.english, '"old mill"') == ["The old mill."]
    assert "très courants" in get_results(campaign, campaign.french, '"old mill"').text


def test_search_query_count_is_independent_of_campaign_size(campaign):
    def capture_queries():
        search_lines(campaign, campaign.english, "bell")
        with CaptureQueriesContext(connection) as queries:
            search_lines(campaign, campaign.english, "bell")
        return [query["sql"].split()[0] for query in queries]

    create_post(campaign.gm, "A bell.")
    baseline = capture_queries()
    for _ in range(60):
        create_post(campaign.gm, "A bell.")
        create_page(campaign.gm, text="A bell.")

    assert capture_queries() == baseline
    assert set(baseline) == {"SELECT"}


@pytest.mark.parametrize(
    "query_text", ["%", "_", "\\", '"', "' OR 1=1", "(", "<b>", "a" * 200, "𝔞" * 60]
)
def test_search_finds_nothing_for_special_characters(campaign, query_text):
    create_post(campaign.gm, "Plain words.")
    assert search_lines(campaign, campaign.english, query_text) == []


def test_search_rejects_query_over_max_length(campaign):
    assert (
        "200 characters"
        in get_results(campaign, campaign.english, "a" * 201).select_one(".error").text
    )


def test_search_finds_renamed_page_by_new_title_only(campaign):
    page = create_page(campaign.gm, "The mill", "")
    assert search_lines(campaign, campaign.english, "mill") == ["The mill"]
    campaign.gm.run_command("page.edit", **build_page_edit_fields(page, title="The ruin"))

    assert (
        search_lines(campaign, campaign.gm, "mill"),
        search_lines(campaign, campaign.gm, "ruin"),
    ) == (
        [],
        ["The ruin"],
    )


def test_search_respects_recap_and_correction_audiences(campaign):
    session = campaign.gm.run_command("session.start").uid
    create_correction(campaign, create_post(campaign.gm, "A horn."), "It was a lantern.")
    whisper = create_post(campaign.gm, "A bell.", voice="whisper", to=[campaign.english.seat_uid])
    create_correction(campaign, whisper, "A lantern, I meant.")
    assert len(search_lines(campaign, campaign.gm, "lantern")) == 2
    campaign.gm.run_command(
        "session.end", session=session, recap="Lanterns lit.", backstage="The lantern lies"
    )

    assert [
        len(search_lines(campaign, seat_client, "lantern")) for seat_client in campaign.members
    ] == [
        4,
        3,
        2,
        2,
    ]
    assert search_lines(campaign, campaign.french, "lantern", session=1) == [
        "Lanterns lit.",
        "It was a lantern.",
    ]
    assert search_lines(campaign, campaign.french, "lies") == []
    assert search_lines(campaign, campaign.gm, "lies") == ["The lantern lies"]


def test_search_finds_reworded_text_of_ended_resolution(campaign):
    play = ResolutionDriver(campaign, focus="Who pays?")
    play.add_bets(campaign.gm, "A toll", side=1)
    assert search_lines(campaign, campaign.english, "toll") == ["A toll"]

    play.run_command(campaign.gm, "bet.reword", bet=Bet.objects.get().uid, wording="A tithe")
    play.run_command(campaign.gm, "resolution.frame", focus="Who owes the tithe?")
    play.run_command(campaign.gm, "resolution.drop")

    assert search_lines(campaign, campaign.english, "tithe") == ["Who owes the tithe?", "A tithe"]


def test_search_finds_hidden_truth_transformed_after_settlement(campaign):
    truth = campaign.gm.run_command("scene_truth.add", wording="The king is ill", hidden="on").uid
    campaign.resolution.throw_and_reveal(2, 4, 1).run_command(campaign.gm, "resolution.settle")
    assert search_lines(campaign, campaign.gm, "dead") == []

    change = {"change": "transform", "truth": truth, "wording": "The king is dead"}
    campaign.resolution.run_command(campaign.gm, "consequence.write", place="world", **change)

    assert search_lines(campaign, campaign.gm, "dead") == ["The king is dead"]


def test_search_query_count_is_independent_of_hit_count(campaign):
    def create_row_per_source():
        scene = campaign.gm.run_command("scene.create", title="Bell", truths="Bell").uid
        campaign.gm.run_command("handout.add", scene=scene, title="Bell")
        ResolutionDriver(campaign, focus="Bell").add_bets(campaign.gm, "Bell", side=1)
        create_correction(campaign, create_post(campaign.gm, "Bell"), "Bell")
        wren = CharacterFixture(campaign)
        for wording in ("Bell", "Bells"):
            campaign.english.run_command(
                "truth.edit", **wren.build_edit_fields(wren.public_truth_id, wording)
            )

    def capture_queries():
        search_lines(campaign, campaign.gm, "bell")
        with CaptureQueriesContext(connection) as queries:
            search_lines(campaign, campaign.gm, "bell")
        return len(queries)

    create_row_per_source()
    baseline = capture_queries()
    create_row_per_source()

    assert capture_queries() == baseline


@pytest.mark.parametrize(
    ("query_text", "expected"),
    [
        ("soren lodz", ["Søren", "Łódź"]),
        ("strasse aesir", ["Straße", "Æsir"]),
        ("o'brien", ["O’Brien"]),
        ('"old mill"', ["old, mill"]),
        ("NOT near", ["not", "near"]),
        ("z" * 40, ["z" * 40]),
        ("🐉", ["🐉"]),
        ("soren paris", []),
        ('"mill old"', []),
        ("s", []),
    ],
)
def test_search_applies_query_syntax(campaign, query_text, expected):
    create_post(campaign.gm, f"Søren, Łódź, Straße, Æsir, O’Brien: old, mill not near {'z' * 50}🐉")

    assert [
        mark.text for mark in get_results(campaign, campaign.english, query_text)("mark")
    ] == expected


def test_search_respects_chapter_title_secrecy(campaign):
    chapters = tuple(Chapter(f"Oaths {level.name}", secrecy=level) for level in Secrecy)
    with lock_campaign(campaign.uid, campaign.gm.seat_uid) as context:
        versioning.create_character(
            context,
            Sheet("A", chapters=chapters),
            "creation",
            players=[campaign.english.seat_uid],
            audience=TABLE,
        )
        versioning.create_character(
            context, Sheet("B", chapters=(Chapter("Plots"),)), "creation", audience=GMS
        )

    titles = ["Oaths TABLE", "Oaths OWNER", "Oaths GM"]
    assert search_lines(campaign, campaign.gm, "oath") == titles
    assert search_lines(campaign, campaign.english, "oath") == titles[:2]
    assert search_lines(campaign, campaign.french, "oath") == titles[:1]
    assert search_lines(campaign, campaign.gm, "plots") == ["Plots"]
    assert search_lines(campaign, campaign.english, "plots") == []


def test_search_results_are_unchanged_by_hidden_matches(campaign):
    for number in range(5):
        create_post(campaign.gm, f"Bell {number}")
    expected = get_results(campaign, campaign.english, "bell")

    # More than the first page of candidates.
    for _ in range(90):
        create_post(campaign.gm, "Bell unheard", voice="whisper", to=[campaign.french.seat_uid])

    assert get_results(campaign, campaign.english, "bell") == expected
    assert search_lines(campaign, campaign.gm, "bell") == ["Bell unheard"] * 3


def test_search_excludes_other_campaigns(campaign):
    other = CampaignFixture()
    create_post(other.gm, "A heron.")

    assert search_lines(campaign, campaign.gm, "heron") == []
    assert search_lines(other, other.gm, "heron") == ["A heron."]


def test_search_finds_text_over_max_entry_size(campaign):
    characters = [chr(0x4E00 + number) for number in range(300)]
    text = "".join(left + right for left in characters for right in characters)
    assert 4 * len(text) > encoding.MAX_ENTRY_BYTES
    create_page(campaign.gm, text=f"A heron.\n{text}")

    assert search_lines(campaign, campaign.english, "heron") == ["A heron."]
    assert search_lines(campaign, campaign.english, "crane") == []


def test_search_and_backlinks_requests_write_nothing(campaign):
    page_uid = create_page(campaign.gm, "The mill", "")
    create_post(campaign.gm, "Smoke over [[The mill]].")
    # The first request of a day records the user's last visit.
    campaign.english.get_html(campaign.build_url("search"))

    with CaptureQueriesContext(connection) as queries:
        assert "over" in campaign.english.get_html(campaign.build_url("search", q="smoke"))
        assert "Smoke" in campaign.english.get_html(
            campaign.build_url("dialog", "backlinks", to=page_uid)
        )

    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
