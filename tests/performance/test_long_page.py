"""A long journal page is processed in the worker pool, and no shared thread waits for it."""

import json
from concurrent.futures import Future
from unittest.mock import Mock

import pytest
from django.db import connection
from django.urls import reverse
from django.utils.http import urlencode

from archive.models import PublicLink
from campaigns import markdown, text_jobs
from campaigns.bounded_cache import clear_bounded_caches
from campaigns.transactions import lock_campaign
from campaigns.worker_pool import JobAbortedError, submit_job
from journal.models import Page
from realtime import executors, messages, subscriptions
from tests.commands.journal import build_page_edit_fields, create_page
from tests.invariants.simulated_pages import SimulatedPage

LONG_TEXT = "A *long* page. ![Its map](image:abc)\n\n" + "word " * 9000 + "end"


class ManualLane:
    """Holds each job until `run_jobs`, or until a thread waits for it."""

    def __init__(self):
        self.jobs = []

    def submit_job(self, *job):
        self.jobs.append((Future(), job))
        return self.jobs[-1][0]

    def run_jobs(self):
        while self.jobs:
            future, job = self.jobs.pop(0)
            with pytest.MonkeyPatch.context() as patch:
                # As in a worker, a nested job runs at once.
                patch.setattr(text_jobs, "submit_job", submit_job)
                result = submit_job(*job).result()
            future.set_result(result)


@pytest.fixture(autouse=True)
def clear_results():
    clear_bounded_caches()


@pytest.fixture
def reader(campaign, monkeypatch):
    """The English player's subscription to a short page. Its jobs run in the test's thread."""
    monkeypatch.setattr(executors, "submit_job", lambda campaign_uid, job, *args: job(*args))
    page = SimulatedPage(campaign.english, "journal-page", {"page": create_page(campaign.gm)})
    subscriptions.add_subscription(page.subscription)
    yield page
    subscriptions.remove_subscription(page.subscription)


@pytest.fixture
def lane(monkeypatch):
    lane = ManualLane()
    monkeypatch.setattr(text_jobs, "submit_job", lane.submit_job)
    return lane


def test_long_page_is_rendered_once_for_all_seats_and_languages(campaign, monkeypatch):
    url = campaign.build_url("journal_page", create_page(campaign.gm, text=LONG_TEXT))
    monkeypatch.setattr(markdown, "render_markdown", Mock(wraps=markdown.render_markdown))

    for seat_client in campaign.members:
        assert "<em>long</em>" in seat_client.client.get(url).text

    assert markdown.render_markdown.call_count == 1


def test_long_page_saved_by_socket_is_answered_and_sent_without_waiting(campaign, reader, lane):
    fields = build_page_edit_fields(reader.subscription.params["page"], text=LONG_TEXT)
    message = {"say": "do", "name": "page.edit", "id": "a" * 16, "fields": urlencode(fields)}
    reader.frames.clear()

    messages.handle_message(reader.subscription, json.dumps(message))
    assert (reader.frames, len(lane.jobs)) == ([], 1)
    campaign.gm.run_command("post.write", text="The table is not blocked.")
    lane.run_jobs()

    [answer] = [frame["answer"] for frame in reader.frames if "answer" in frame]
    assert answer["uid"] == fields["page"]
    assert "<em>long</em>" in reader.frames[-1]["changes"][0][-1]
    assert Page.objects.get().versions.count() == 2


def test_command_waits_for_text_jobs_outside_its_transaction(campaign, lane, monkeypatch):
    transaction_depths = []

    def record_wait(_futures):
        transaction_depths.append(len(connection.atomic_blocks))
        lane.run_jobs()

    monkeypatch.setattr(text_jobs, "wait", record_wait)

    create_page(campaign.gm, text=LONG_TEXT)

    # The comments, the search terms and the images.
    assert transaction_depths == [len(connection.atomic_blocks)] * 3
    assert Page.objects.get().text == LONG_TEXT


def test_text_job_runs_inline_under_a_lock_that_is_not_retried(campaign, monkeypatch):
    monkeypatch.setattr(text_jobs, "submit_job", Mock(side_effect=AssertionError))

    with lock_campaign(campaign.uid):
        assert text_jobs.run_text_job(str.upper, LONG_TEXT) == LONG_TEXT.upper()


@pytest.mark.parametrize("is_public", [False, True])
def test_aborted_text_job_gives_503_and_is_submitted_again(campaign, monkeypatch, is_public):
    page_uid = create_page(campaign.gm, text=LONG_TEXT)
    url = campaign.build_url("journal_page", page_uid)
    if is_public:
        campaign.gm.run_command("publishing.choose", kind="page", subject=page_uid, chosen="on")
        campaign.gm.run_command("publishing.open")
        url = reverse("public", args=[PublicLink.objects.get().token]) + f"page/{page_uid}/"
    aborted_future = Future()
    aborted_future.set_exception(JobAbortedError())

    with monkeypatch.context() as patch:
        patch.setattr(text_jobs, "submit_job", lambda *_job: aborted_future)
        assert campaign.gm.client.get(url).status_code == 503

    assert "<em>long</em>" in campaign.gm.client.get(url).text
