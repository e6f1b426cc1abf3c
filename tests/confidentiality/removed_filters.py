"""The state machine finds a leak when a selector has no visibility filter.

Pytest collects this file only by name: `make test-confidentiality` runs it.
"""

import sys
from pkgutil import resolve_name

import pytest
from django.urls import get_resolver

from campaigns.access import ViewContext
from campaigns.visibility import GMS, TABLE, Viewer
from tests.confidentiality.machine import run_sequence
from tests.confidentiality.report import Report

# The run stops at the first violation, usually in the first sequence.
SEEDS = range(1, 5)

pytestmark = pytest.mark.usefixtures("machine_environment")


class UnfilteredViewer(Viewer):
    """Keeps its seat and its role, but is in every audience that a GM is in."""

    def _list_membership_sets(self):
        return [{TABLE, GMS, self.seat_uid or TABLE}]

    def __hash__(self):
        # Cached values are keyed by viewer, and must not be shared with the filtered one.
        return hash((*self, UnfilteredViewer))


def remove_viewer_filter(argument):
    if isinstance(argument, Viewer):
        return UnfilteredViewer(*argument)
    if isinstance(argument, ViewContext):
        return ViewContext(argument.snapshot, UnfilteredViewer(*argument.viewer), argument.params)
    return argument


def patch_selector(monkeypatch, selector):
    """Remove the filter of `selector` in each module that binds it. Return a list of its calls."""
    calls = []

    def call_unfiltered(*args, **kwargs):
        calls.append(selector)
        return selector(*map(remove_viewer_filter, args), **kwargs)

    # Import the views now, or they would keep the patch after the test.
    assert get_resolver().url_patterns
    for module in list(sys.modules.values()):
        if getattr(module, "__dict__", {}).get(selector.__name__) is selector:
            monkeypatch.setattr(module, selector.__name__, call_unfiltered)
    return calls


@pytest.mark.parametrize(
    "selector_path",
    [
        "resolution.selectors.scenes:can_preview_scene",
        "sheets.selectors.characters:get_character",
        "journal.selectors.pages:get_journal_page",
        "campaigns.log.selectors:list_log_entries",
        "resolution.selectors.resolutions:get_resolution",
        "campaigns.visibility.quotes:resolve_quotes",
    ],
)
def test_machine_reports_leak_if_selector_has_no_filter(monkeypatch, selector_path):
    calls = patch_selector(monkeypatch, resolve_name(selector_path))
    report = Report()

    def run_sequences():
        for seed in SEEDS:
            run_sequence(seed, report)
        assert calls, f"the patch of {selector_path} was never called"

    with pytest.raises(AssertionError, match=r"^Leak: ") as failure:
        run_sequences()

    print(f"Sequence {report.seed}: {str(failure.value).splitlines()[0]}")
