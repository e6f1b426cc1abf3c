"""Measures each page over HTTP, on a typical campaign and on a large one."""

import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from statistics import median

import httpx

from bench.generator.campaign_factory import (
    LARGE_SEASON_COUNT,
    TYPICAL_SEASON_COUNT,
    GeneratedCampaign,
)
from bench.harness import Deployment, Harness, build_http_client
from bench.metrics import Metric, ThresholdCheck, check_ratio
from bench.page_requests import PageRequest, build_page_requests, count_queries, invalidate_cache

SAMPLE_COUNT = 9


@dataclass
class PageSampler:
    """Collects the response times of one page on one deployment."""

    deployment: Deployment[GeneratedCampaign]
    request: PageRequest
    cold_durations: list[float] = field(default_factory=list)
    warm_durations: list[float] = field(default_factory=list)

    def create_http_client(self) -> httpx.AsyncClient:
        client = build_http_client(self.deployment, self.request.seat_index)
        client.headers.update(self.request.headers)
        return client

    async def record_sample(self, client: httpx.AsyncClient) -> None:
        self.deployment.site.run_in_django(invalidate_cache, self.deployment.data.uid)
        self.cold_durations.append(await time_request(client, self.request.url))
        self.warm_durations.append(await time_request(client, self.request.url))

    def count_queries(self) -> int:
        return self.deployment.site.run_in_django(count_queries, self.deployment.data, self.request)


def run_scenario(harness: Harness) -> AsyncIterator[Metric]:
    return measure_requests(harness, build_page_requests)


async def measure_requests(
    harness: Harness, build_requests: Callable[[GeneratedCampaign, int], dict[str, PageRequest]]
) -> AsyncIterator[Metric]:
    typical, large = await harness.get_deployments(TYPICAL_SEASON_COUNT, LARGE_SEASON_COUNT)
    typical_requests = typical.site.run_in_django(build_requests, typical.data, harness.seed)
    large_requests = large.site.run_in_django(build_requests, large.data, harness.seed)
    for name in typical_requests:
        typical_sampler = PageSampler(typical, typical_requests[name])
        large_sampler = PageSampler(large, large_requests[name])
        yield await _measure_page(harness, name, typical_sampler, large_sampler)


async def _measure_page(
    harness: Harness, name: str, typical: PageSampler, large: PageSampler
) -> Metric:
    baseline_samples: list[float] = []
    async with (
        typical.create_http_client() as typical_client,
        large.create_http_client() as large_client,
    ):
        for _ in range(SAMPLE_COUNT):
            for sampler, client in ((typical, typical_client), (large, large_client)):
                baseline_samples += await harness.sample_baseline()
                await sampler.record_sample(client)
    typical_query_count = typical.count_queries()
    large_query_count = large.count_queries()
    query_description = f"{large_query_count} queries (= {typical_query_count})"
    cold_ms = median(large.cold_durations)
    warm_ms = median(large.warm_durations)
    warm_name = f"usual when warm, at {warm_ms:.0f} ms"
    max_ratio = 3 if "search" in name else 1.5
    checks = [
        check_ratio(cold_ms, median(baseline_samples), "floor", 25, goal=12),
        check_ratio(cold_ms, median(typical.cold_durations), "usual", max_ratio),
        ThresholdCheck(query_description, large_query_count == typical_query_count),
        check_ratio(warm_ms, median(typical.warm_durations), warm_name, max_ratio),
    ]
    return Metric(f"Page {name}", cold_ms, "ms", checks)


async def time_request(client: httpx.AsyncClient, url: str) -> float:
    start_time = time.perf_counter()
    if (response := await client.get(url)).is_error:
        response.raise_for_status()
    return (time.perf_counter() - start_time) * 1000
