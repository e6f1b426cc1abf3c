"""Each kind of quote on each surface: for an earlier seat, a later seat and the public."""

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from archive.chronicle.selectors.chapters import get_chapter
from campaigns.cache import clear_cache
from campaigns.choices import Role
from campaigns.models import Event, PlaySession
from campaigns.transactions import lock_campaign
from resolution.models import Bet, Consequence, Contribution, Roll, Scene, SceneTruth
from resolution.quote_backfill import backfill_quotes
from resolution.scenes.recap import build_recap_draft
from resolution.selectors.editable_fields import get_session_fields
from sheets.models import Character, SheetVersion
from sheets.selectors.history import list_versions
from tests.archive.session_fixture import SessionFixture
from tests.archive.test_publishing import crawl_text
from tests.exports.helpers import create_seat_client, export_files, import_files, read_table
from tests.exports.test_renderers import download_book, download_vault
from tests.search.helpers import search_lines
from tests.support.resolution_driver import ResolutionDriver
from tests.support.users import SeatClient

QUOTED_TEXTS = ("Morvane", "Old blood debt", "Cracked tusk", "Rotten planks")
QUOTING_MODELS = (Event, PlaySession, Bet, Consequence, Contribution, Roll, SheetVersion)


class QuotedSession:
    """A published session in which a character speaks, bets, rolls and gains a truth."""

    publish_all = SessionFixture.publish_all

    def __init__(self, campaign):
        self.campaign, gm = campaign, campaign.gm
        self.session = gm.run_command("session.start").uid
        self.character = campaign.create_character("Morvane")
        gm.run_command("character.show", character=self.character)
        truth = campaign.add_truth(self.character, "Owes the crown", secrecy=2)
        self.play = play = ResolutionDriver(campaign, focus="Do we cross?")
        gm.run_command("post.write", text="Turn back.", character=self.character)
        gm.run_command("scene_truth.add", scene=campaign.scene_uid, wording="Rotten planks")
        self.scene_truth = SceneTruth.objects.get(wording="Rotten planks").uid
        gm.run_command("scene_truth.hide", truth=self.scene_truth)
        play.add_character(self.character, dice=0, side=1)
        play.add_bets(gm, "Old blood debt", side=1, sheet=self.character, truth=truth)
        play.run_command(gm, "bet.add", side=0, truth=self.scene_truth)
        play.throw_and_reveal(2, 3)
        fields = {"place": "sheet", "character": self.character, "wording": "Cracked tusk"}
        play.run_command(gm, "consequence.write", **fields)
        play.run_command(gm, "resolution.settle")
        context = gm.build_context()
        self.draft = build_recap_draft(context, get_session_fields(context, self.session))
        gm.run_command("session.end", session=self.session, recap=f"{self.draft}\n- We got wet.")
        gm.run_command("session.start")
        self.root_url = self.publish_all()

    def hide_sources(self):
        self.campaign.gm.run_command("character.hide", character=self.character)
        self.campaign.gm.run_command("scene_truth.hide", truth=self.scene_truth)

    def read_public_pages(self):
        return crawl_text(self.campaign.anonymous_client, self.root_url)

    def read_surfaces(self, seat_client):
        root_url = f"/c/{seat_client.campaign_uid}/"
        urls = {
            "table": self.campaign.build_url("table", past=self.play.uid),
            "contents": self.campaign.build_url("chronicle"),
            "story": self.campaign.build_url("chronicle_session", self.session),
            "transcript": self.campaign.build_url(
                "chronicle_session", self.session, read="transcript"
            ),
            "replay": self.campaign.build_url("chronicle_resolution", self.play.uid),
            **{
                f"search {word}": self.campaign.build_url("search", q=word)
                for word in ("turn", "debt", "tusk")
            },
        }
        surfaces = {
            name: seat_client.get_html(url.replace(f"/c/{self.campaign.uid}/", root_url))
            for name, url in urls.items()
        }
        files = export_files(seat_client.campaign_uid, seat_client.seat_uid)
        return surfaces | {"export": b"".join(files.values()).decode()}

    def list_visible_texts(self, seat_client):
        return {
            name: [
                text
                for text in QUOTED_TEXTS
                if text in html.replace("<mark>", "").replace("</mark>", "")
            ]
            for name, html in self.read_surfaces(seat_client).items()
        }


@pytest.fixture
def quoted(campaign):
    return QuotedSession(campaign)


def join_late(campaign, language="en"):
    return SeatClient("Lena", language).join_campaign(campaign.uid, Role.PLAYER)


def derive_quotes_again(campaign):
    """Replace the references with those that an upgrade from 0.1.0 derives."""
    with lock_campaign(campaign.uid) as context:
        for model in QUOTING_MODELS:
            context.get_queryset(model).update(quotes=[])
        context.get_queryset(Event).update(shown_to="")
        backfill_quotes(apps, context.snapshot.pk)
    clear_cache()


def test_backfill_quotes_query_count_is_independent_of_post_count(campaign):
    query_counts = []
    for _round in range(2):
        for number in range(5):
            campaign.gm.run_command("post.write", text=f"Post {number}")
        with CaptureQueriesContext(connection) as queries:
            derive_quotes_again(campaign)
        query_counts.append(len(queries))

    assert query_counts[0] == query_counts[1]


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_hidden_source_is_masked_except_for_seats_that_were_shown_it(campaign, quoted, is_upgraded):
    if is_upgraded:
        derive_quotes_again(campaign)
    late_seat = join_late(campaign)
    assert all(quoted.list_visible_texts(late_seat).values())
    assert all(text in quoted.read_public_pages() for text in QUOTED_TEXTS)

    quoted.hide_sources()

    public_text = quoted.read_public_pages()
    assert [text for text in QUOTED_TEXTS if text in public_text] == []
    for text in ("Someone", "A secret", "Turn back.", "We got wet."):
        assert text in public_text
    assert not any(quoted.list_visible_texts(late_seat).values())
    retained_texts = quoted.list_visible_texts(campaign.english)
    assert all(retained_texts.values())
    assert retained_texts["story"] == retained_texts["table"] == list(QUOTED_TEXTS)


def test_upgrade_finds_sources_of_french_recap_lines(campaign):
    with translation.override("fr"):
        quoted = QuotedSession(campaign)
    french_lines = ("Morvane gagne *Cracked tusk*", "Révélation")
    assert all(line in quoted.draft for line in french_lines), quoted.draft
    derive_quotes_again(campaign)
    late_seat = join_late(campaign)

    quoted.hide_sources()

    for seat_client, is_visible in ((campaign.english, True), (late_seat, False)):
        recap = get_chapter(seat_client.build_context(), quoted.session).recap
        assert [line in recap for line in french_lines] == [is_visible, is_visible]
        assert "We got wet." in recap


def test_search_query_count_is_independent_of_quote_source_count(campaign):
    for name, text in (("Morvane", "Turn back."), ("Orrin", "Go back."), ("Bran", "Run back.")):
        character_uid = campaign.create_character(name)
        campaign.gm.run_command("post.write", text=text, character=character_uid)
    late_seat = join_late(campaign)

    query_counts = []
    for word, expected_hit_count in (("turn", 1), ("back", 3)):
        clear_cache()
        with CaptureQueriesContext(connection) as queries:
            assert len(search_lines(campaign, late_seat, word, kind="posts")) == expected_hit_count
        query_counts.append(sum(Character._meta.db_table in query["sql"] for query in queries))

    assert query_counts[0] == query_counts[1] > 0


def test_search_does_not_match_mask_of_bet(campaign, quoted):
    quoted.hide_sources()

    assert search_lines(campaign, campaign.english, "debt", kind="bets") == ["Old blood debt"]
    assert search_lines(campaign, join_late(campaign), "secret", kind="bets") == []


def test_sheet_history_query_count_is_independent_of_quote_source_count(campaign):
    character_uid = campaign.create_character("Morvane")
    campaign.gm.run_command("character.show", character=character_uid)

    def write_consequence(wording):
        campaign.scene_uid = campaign.gm.run_command("scene.create", title=wording).uid
        campaign.gm.run_command("scene.open", scene=campaign.scene_uid)
        play = ResolutionDriver(campaign)
        play.add_character(character_uid, dice=1, side=0)
        play.throw_and_reveal(2)
        fields = {"place": "sheet", "character": character_uid, "wording": wording}
        play.run_command(campaign.gm, "consequence.write", **fields)
        play.run_command(campaign.gm, "resolution.settle")

    query_counts = []
    for wording in ("Injured leg", "Lost map"):
        write_consequence(wording)
        context = SeatClient(wording).join_campaign(campaign.uid, Role.PLAYER).build_context()
        clear_cache()
        with CaptureQueriesContext(connection) as queries:
            versions = list_versions(context, character_uid)
        assert versions[-1].origin.scene_title == wording
        query_counts.append(sum(Scene._meta.db_table in query["sql"] for query in queries))

    assert query_counts[0] == query_counts[1] > 0


def test_preview_counts_published_items_on_other_contents_pages(campaign, quoted, monkeypatch):
    campaign.gm.run_command("character.show", character=campaign.create_character("Orrin"))
    quoted.publish_all()
    preview_url = campaign.build_url("publishing_preview")
    assert "does not check" not in campaign.gm.get_html(preview_url)

    monkeypatch.setattr("archive.publishing.rendering.NAME_PAGE_SIZE", 1)

    assert "does not check: 1." in campaign.gm.get_html(preview_url)
    assert "does not check" not in quoted.read_public_pages()


def test_masks_are_translated_for_each_viewer(campaign, quoted):
    quoted.hide_sources()
    late_seat = join_late(campaign)
    assert "A secret" in quoted.read_surfaces(late_seat)["table"]

    late_seat.set_language("fr")
    del late_seat.client

    table_html = quoted.read_surfaces(late_seat)["table"]
    assert ("Un secret" in table_html, "A secret" in table_html) == (True, False)


def test_showing_source_again_restores_its_quotes(campaign, quoted):
    quoted.hide_sources()
    assert "Morvane" not in quoted.read_public_pages()

    campaign.gm.run_command("character.show", character=quoted.character)

    assert "Old blood debt" in quoted.read_public_pages()


def test_edited_recap_line_stays_and_preview_lists_it(campaign, quoted):
    quoted.hide_sources()
    recap = f"Morvane fled.\n{quoted.draft}"
    campaign.gm.run_command("session.edit", session=quoted.session, recap=recap)

    public_text = quoted.read_public_pages()
    assert ("Morvane fled." in public_text, "Cracked tusk" in public_text) == (True, False)
    assert 'id="review"' not in public_text
    preview_html = campaign.gm.get_html(campaign.build_url("publishing_preview"))
    assert f'href="{campaign.build_url("chronicle_session", quoted.session)}"' in preview_html
    assert f'href="{campaign.build_url("sheet", quoted.character)}"' in preview_html


def test_preview_excerpt_contains_hidden_name_far_into_text(campaign, quoted):
    campaign.create_character("The ferryman")
    recap = f"The rain fell. {'Miles passed. ' * 20}We paid the ferryman at dusk."
    campaign.gm.run_command(
        "session.edit", session=quoted.session, recap=recap, title="The ferryman"
    )

    preview_html = campaign.gm.get_html(campaign.build_url("publishing_preview"))

    review_html = preview_html.split('id="review"')[1].split("</aside>")[0]
    assert "…passed. Miles passed. We paid the ferryman at dusk." in review_html
    assert review_html.count('<h3 dir="auto">The ferryman</h3>') == 1


def test_posts_of_hidden_scene_stay_only_with_earlier_seats(campaign, quoted):
    late_seat = join_late(campaign)
    table_url = campaign.build_url("table")
    story_url = campaign.build_url("chronicle_session", quoted.session)
    assert "Turn back." in late_seat.get_html(table_url)

    campaign.gm.run_command("scene.hide", scene=campaign.scene_uid)

    for url in (table_url, story_url, campaign.build_url("search", q="turn")):
        assert "Turn back." in campaign.english.get_html(url).replace("</mark>", "")
        late_html = late_seat.get_html(url)
        assert "Turn back." not in late_html.replace("</mark>", "")
        assert "Do we cross?" not in late_html


def test_sheet_history_omits_title_of_hidden_scene_for_later_seat(campaign, quoted):
    late_seat = join_late(campaign)
    urls = [campaign.build_url(name, quoted.character) for name in ("sheet", "sheet_history")]
    assert all("The high pass" in late_seat.get_html(url) for url in urls)

    campaign.gm.run_command("scene.hide", scene=campaign.scene_uid)

    assert not any("The high pass" in late_seat.get_html(url) for url in urls)
    assert all("The high pass" in campaign.english.get_html(url) for url in urls)


def test_roll_does_not_reveal_masked_name_to_seat_that_joined_during_bets(campaign):
    play = ResolutionDriver(campaign)
    play.add_character(campaign.create_character("Morvane"), dice=1, side=1)
    late_seat = join_late(campaign)

    play.throw_and_reveal(2)

    assert "Morvane" in campaign.english.get_html(campaign.build_url("table"))
    assert "Morvane" not in late_seat.get_html(campaign.build_url("table"))


@pytest.mark.parametrize("is_hidden", [False, True])
def test_removed_truth_keeps_last_label_through_export(campaign, quoted, is_hidden):
    if is_hidden:
        campaign.gm.run_command("scene_truth.hide", truth=quoted.scene_truth)
    campaign.gm.run_command("scene_truth.remove", truth=quoted.scene_truth)
    late_seat = join_late(campaign)

    imported_seat = create_seat_client(import_files(export_files(campaign.uid)), late_seat.seat_uid)

    for seat_client in (late_seat, imported_seat):
        assert ("Rotten planks" in quoted.list_visible_texts(seat_client)["replay"]) != is_hidden


def test_player_export_omits_chapter_title_of_written_consequence(campaign, quoted):
    fields = {"place": "sheet", "character": quoted.character, "wording": "Limps"}
    quoted.play.run_command(campaign.gm, "consequence.write", chapter="Curses", **fields)

    for seat_client, expected_title in ((campaign.gm, "Curses"), (campaign.english, "")):
        rows = read_table(export_files(campaign.uid, seat_client.seat_uid), "consequences")
        [row] = [row for row in rows if row["wording"] == "Limps"]
        assert row["chapter"] == expected_title


@pytest.mark.parametrize("joins_late", [False, True])
def test_own_export_gives_seat_same_quotes_after_import(campaign, quoted, joins_late):
    quoted.hide_sources()
    seat_client = join_late(campaign) if joins_late else campaign.english

    imported_uid = import_files(export_files(campaign.uid, seat_client.seat_uid))

    imported_seat = create_seat_client(imported_uid, seat_client.seat_uid)
    assert quoted.list_visible_texts(imported_seat) == quoted.list_visible_texts(seat_client)
    assert ("Someone" in quoted.read_surfaces(imported_seat)["story"]) == joins_late


def test_book_and_vault_mask_quotes_for_later_seat(campaign, quoted):
    quoted.hide_sources()

    for seat_client, expected_texts in (
        (campaign.english, list(QUOTED_TEXTS)),
        (join_late(campaign), ["Someone", "A secret"]),
    ):
        vault_text = b"".join(download_vault(campaign, seat_client).values()).decode()
        for content in (vault_text, str(download_book(campaign, seat_client))):
            candidates = (*QUOTED_TEXTS, "Someone", "A secret")
            assert [text for text in candidates if text in content] == expected_texts


def test_stand_down_restores_quote_with_wording_of_bet(campaign):
    gm = campaign.gm
    play = ResolutionDriver(campaign)
    truth_uid = gm.run_command(
        "scene_truth.add", scene=campaign.scene_uid, wording="Rotten planks"
    ).uid
    bet_uid = play.run_command(gm, "bet.add", side=0, truth=truth_uid).uid
    play.add_obstacle(dice=1)
    play.throw_and_reveal(2, 2)
    gm.run_command("roll.escalate", **play.build_roll_fields(left="on"))
    gm.run_command("scene_truth.hide", truth=truth_uid)
    late_seat = join_late(campaign)
    play.run_command(gm, "bet.reword", bet=bet_uid, wording="Bad footing")

    play.run_command(gm, "roll.stand_down")

    url = campaign.build_url("table", resolution=play.uid)
    assert "Rotten planks" in campaign.english.get_html(url)
    assert "Rotten planks" not in late_seat.get_html(url)
