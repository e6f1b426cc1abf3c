import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.models import Campaign, Event
from campaigns.transactions import lock_campaign
from campaigns.visibility import TABLE
from chat.events import POST_NARRATION
from exports.purge import purge_campaign
from search import rebuilding
from search.backends import find_entry_ids
from search.candidates import find_candidates
from search.indexing import index_document
from search.models import IndexEntry
from search.sources.base import Document
from search.sources.posts import PostSource
from search.sources.registry import SOURCES
from search.sources.sheets import SheetSource
from search.terms import Term
from tests.commands import CASES
from tests.commands.journal import create_page
from tests.commands.sheets import CharacterFixture
from tests.search.helpers import create_post, get_index_entries, search_lines
from tests.support.campaign import CampaignFixture

TAGS = [source.tag for source in SOURCES]


def count_index_statements(action):
    with CaptureQueriesContext(connection) as queries:
        action()
    return sum(bool(re.search('(INTO|FROM) "search_', query["sql"])) for query in queries)


def count_matches(campaign_id, word):
    return len(find_entry_ids(campaign_id, TAGS, [[Term(word)]], limit=100))


@pytest.fixture
def campaign_row(campaign):
    return Campaign.objects.get(uid=campaign.uid)


def test_source_tags_are_unique_letters():
    assert len(set(TAGS) & set("abcdefghijklmnopqrstuvwxyz")) == len(SOURCES)


@pytest.mark.parametrize("case", CASES, ids=str)
def test_index_equals_rebuild_after_command(campaign, case):
    author, fields = case.arrange(campaign)
    author.run_command(case.command, **fields)
    incremental_entries = get_index_entries()

    rebuilding.rebuild_index_if_outdated()

    assert incremental_entries == get_index_entries()


def test_index_drops_words_of_retracted_post(campaign, campaign_row):
    post_uid = create_post(campaign.gm, "Pale heron.")
    create_post(campaign.gm, "Grey heron.")
    assert count_matches(campaign_row.pk, "pale") == 1

    campaign.gm.run_command("post.retract", post=post_uid)

    assert not IndexEntry.objects.filter(terms__contains="pale").exists()
    assert count_matches(campaign_row.pk, "pale") == 0
    assert search_lines(campaign, campaign.english, "heron") == ["Grey heron."]


def test_index_rolls_back_with_command(campaign, campaign_row):
    def post_and_fail():
        with lock_campaign(campaign.uid, campaign.gm.seat_uid) as context:
            context.create_event(POST_NARRATION(), audience=TABLE, text="A heron.")
            assert count_matches(campaign_row.pk, "heron") == 1
            raise RuntimeError

    with pytest.raises(RuntimeError):
        post_and_fail()

    assert count_matches(campaign_row.pk, "heron") == 0


def test_index_costs_one_statement_per_post_or_bet(campaign):
    play = campaign.resolution

    assert count_index_statements(lambda: create_post(campaign.gm, "A heron.")) == 1
    assert count_index_statements(lambda: play.add_bets(campaign.english, "A toll")) == 1


def test_index_costs_no_statement_when_text_is_unchanged(campaign):
    page_uid, wren, play = (
        create_page(campaign.gm, text="A heron."),
        CharacterFixture(campaign),
        campaign.resolution,
    )

    def change_without_editing_text():
        campaign.gm.run_command("page.share", page=page_uid, readers="gm")
        campaign.english.run_command(
            "truth.secrecy", **wren.build_fields(entry=wren.public_truth_id, secrecy=1)
        )
        play.run_command(campaign.gm, "resolution.drop")

    assert count_index_statements(change_without_editing_text) == 0


def test_index_campaign_indexes_every_batch(campaign, campaign_row, monkeypatch):
    monkeypatch.setattr(rebuilding, "ROW_BATCH_SIZE", 2)
    monkeypatch.setattr(rebuilding, "MAX_BATCH_ENTRY_COUNT", 2)
    for number in range(3):
        create_page(campaign.gm, text=f"Lantern {number}")
        create_post(campaign.gm, f"Lantern {number}")
        campaign.gm.run_command("scene_truth.add", wording=f"Lantern {number}")
    IndexEntry.objects.all().delete()
    assert search_lines(campaign, campaign.english, "lantern") == []

    rebuilding.index_campaign(campaign_row.pk)

    assert len(search_lines(campaign, campaign.english, "lantern")) == 9


@pytest.mark.parametrize("step", [1, 7, 40])
@pytest.mark.parametrize("source", [SheetSource(), PostSource()], ids=lambda source: source.code)
def test_find_candidates_pages_through_every_match_once(campaign_row, source, step):
    for object_id in range(1, 121):
        texts = ["crane"] if object_id % step else ["grey heron", "pale heron"]
        index_document(campaign_row.pk, source, Document(object_id, texts), is_new=True)

    candidates = find_candidates(campaign_row.pk, [source], [[Term("her", is_prefix=True)]], 2)

    assert list(candidates[source.tag]) == list(reversed(range(step, 121, step)))


def test_purge_deletes_only_its_campaigns_entries(campaign, campaign_row):
    other = CampaignFixture()
    for gm in (campaign.gm, other.gm):
        create_post(gm, "A heron.")
    campaign_id = campaign_row.pk

    purge_campaign(campaign_row)

    assert not Event.objects.filter(campaign=campaign_id).exists()
    assert not IndexEntry.objects.filter(campaign=campaign_id).exists()
    assert count_matches(campaign_id, "heron") == 0
    assert search_lines(other, other.gm, "heron") == ["A heron."]
