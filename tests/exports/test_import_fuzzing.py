"""Any file that import accepts renders safely: no page fails, and all text is escaped."""

import copy
import random

import pytest
from django.urls import reverse

from campaigns.commands import CommandRejectedError
from exports import validation
from exports.exporter import ignore_progress
from exports.format import RECORD_CLASSES
from exports.package import MAX_PACKAGE_MB, open_package
from tests.exports.helpers import (
    build_zip,
    create_seat_client,
    import_files,
    read_table,
    replace_table,
)
from tests.invariants.crawler import extract_links

MARKUP = "\"'><x-y>{{ 7 }}%s"
EDGE_CASE_VALUES = [None, "", MARKUP, "@gm", "@table", 0, 1, -1, 7, 10**30, True, False, [], {}]


def walk_json(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, child in items:
        yield (*path, key), child
        if isinstance(child, dict | list):
            yield from walk_json(child, (*path, key))


def copy_with_value(rows, path, value):
    parent = rows = copy.deepcopy(rows)
    for key in path[:-1]:
        parent = parent[key]
    if value is ...:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return rows


def mutate_files(files, seed, attempt_count, is_importable):
    """Replace random values with edge cases or values of the same key; keep the importable
    mutations.
    """
    rng = random.Random(seed)
    for _ in range(attempt_count):
        table = rng.choice([record.table for record in RECORD_CLASSES] + ["rolls", "events"] * 4)
        if rows := read_table(files, table):
            nodes = list(walk_json(rows))
            path, _child = rng.choice(nodes)
            same_key_values = [child for other_path, child in nodes if other_path[-1] == path[-1]]
            value = rng.choice(rng.choice([EDGE_CASE_VALUES, same_key_values, [..., MARKUP]]))
            mutated_files = replace_table(files, table, copy_with_value(rows, path, value))
            files = mutated_files if is_importable(mutated_files) else files
    return files


@pytest.fixture
def is_importable(tmp_path):
    def is_importable(files):
        (path := tmp_path / "try.zip").write_bytes(build_zip(files, method=0))
        try:
            with open_package(path, MAX_PACKAGE_MB, ignore_progress) as package:
                return bool([list(lines) for _, lines in validation.iter_tables(package)])
        except CommandRejectedError:
            return False

    return is_importable


def crawl_pages(seat_client, start_paths):
    table_url, visited_urls = reverse("table", args=[seat_client.campaign_uid]), set()
    pending_urls = [table_url, *(f"{table_url}{start_path}" for start_path in start_paths)]
    while pending_urls and len(visited_urls) < 250:
        if (url := pending_urls.pop(0)) not in visited_urls:
            visited_urls.add(url)
            response = seat_client.client.get(url)
            if "html" in response["Content-Type"] and not response.streaming:
                assert "<x-y>" not in response.text, url
            pending_urls += [
                link
                for link in extract_links(response, url, table_url)
                if link.startswith(table_url)
            ]
    return visited_urls


@pytest.mark.parametrize("seed", range(2))
def test_fuzzed_campaign_renders_every_page_with_escaping(sample_files, is_importable, seed):
    files = mutate_files(sample_files, seed, 400, is_importable)
    campaign_uid = import_files(files)
    resolution_uids = [line["uid"] for line in read_table(files, "resolutions")]
    start_paths = [f"?past={uid}" for uid in resolution_uids] + [
        "take-away/archive/",
        "search/?q=the",
    ]

    for seat in read_table(files, "seats")[:2]:
        assert len(crawl_pages(create_seat_client(campaign_uid, seat["uid"]), start_paths)) >= len(
            start_paths
        )
    assert sum(files[name] != sample_files[name] for name in sample_files) > 10
