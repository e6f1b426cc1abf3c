import gc
import tracemalloc

from archive.chronicle.selectors.chapters import SESSIONLESS_CHAPTER
from archive.chronicle.selectors.filters import EntryFilter, list_first_entries
from campaigns import viewer_queries
from campaigns.bounded_cache import MEGABYTE, BoundedCache, clear_bounded_caches
from campaigns.viewer_queries import compile_viewer_query
from journal.models import Page
from tests.commands.journal import create_page


def test_viewer_query_is_built_once_per_viewer_and_reads_current_visible_rows(campaign):
    viewers = []

    @compile_viewer_query
    def select_uids(context, title):
        viewers.append(context.viewer)
        pages = context.query_visible(Page).filter(title=title).order_by("pk")
        return pages.values_list("uid", flat=True)

    def select_as(seat_client, title):
        context = seat_client.build_context()
        uids = select_uids(context, title)
        context.snapshot.store_entries()
        return uids

    secret_uid = create_page(campaign.gm, "Mill", readers="gm")
    assert select_as(campaign.gm, "Mill") == [secret_uid]
    assert select_as(campaign.english, "Mill") == []
    shared_uid = create_page(campaign.gm, "Ford")

    assert select_as(campaign.english, "Ford") == [shared_uid]
    assert len(viewers) == 2


def test_viewer_query_with_unsatisfiable_filter_returns_no_rows(campaign):
    page_uid = create_page(campaign.gm)
    select_uids = compile_viewer_query(
        lambda context, uids: Page.objects.filter(uid__in=uids).values_list("uid", flat=True)
    )
    context = campaign.gm.build_context()

    assert select_uids(context, uids=(page_uid,)) == [page_uid]
    assert select_uids(context, uids=()) == []


def test_evicted_viewer_query_is_compiled_again(campaign):
    page_uid = create_page(campaign.gm)
    select_uids = compile_viewer_query(
        lambda context: context.query_visible(Page).values_list("uid", flat=True)
    )
    context = campaign.gm.build_context()
    select_uids(context)

    clear_bounded_caches()

    assert select_uids(context) == [page_uid]


def test_viewer_queries_with_distinct_options_retain_bounded_bytes(campaign, monkeypatch):
    monkeypatch.setattr(viewer_queries, "_queries", BoundedCache(MEGABYTE))
    context = campaign.english.build_context()
    list_first_entries(context, SESSIONLESS_CHAPTER, EntryFilter(), None)

    tracemalloc.start()
    for count in range(1, 11):
        list_first_entries(context, SESSIONLESS_CHAPTER, EntryFilter(), count)
    gc.collect()
    retained_bytes, _peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert retained_bytes < 1.5 * MEGABYTE
