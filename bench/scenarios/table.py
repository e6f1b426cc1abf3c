"""Measures commands in one typical campaign on an otherwise idle server."""

from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from statistics import median

from bench.clients import ClientGroup, LatencySample, connect_clients
from bench.generator.campaign_factory import TYPICAL_SEASON_COUNT, GeneratedCampaign
from bench.generator.season import BET_COUNT
from bench.harness import Deployment, Harness, generate_unique_word
from bench.metrics import Metric, check_maximum, check_ratio
from campaigns.cache import get_latest_snapshot
from sheets.components.conflicts import compute_entry_token
from sheets.loaders import get_characters, get_unredacted_sheet

SAMPLE_COUNT, ROLL_COUNT, WARM_UP_COUNT = 100, 25, 3
MAX_FRAME_BYTES = 2000
# The threshold and the goal, as ratios to the floor.
SMALL_ACTION_RATIOS = (3.2, 1.7)
LARGE_ACTION_RATIOS = (8, 4)


async def run_scenario(harness: Harness) -> AsyncIterator[Metric]:
    [deployment] = await harness.get_deployments(TYPICAL_SEASON_COUNT)
    campaign = deployment.data
    async with connect_clients(campaign.credentials, deployment.server.url) as clients:
        baseline_ms, bets = await sample_with_baseline(
            harness, partial(time_and_withdraw_bet, clients, campaign)
        )
        yield Metric("The floor", baseline_ms, "ms")
        yield build_latency_metric(
            "A Bet reaches six seats", bets, baseline_ms, *SMALL_ACTION_RATIOS
        )
        frame_bytes = max(sample.max_frame_bytes for sample in bets)
        checks = [check_maximum(frame_bytes, MAX_FRAME_BYTES)]
        yield Metric("A Bet's largest frame", frame_bytes, "B", checks)

        baseline_ms, posts = await sample_with_baseline(
            harness, partial(time_post, clients, campaign)
        )
        yield build_latency_metric(
            "A post reaches six seats", posts, baseline_ms, *SMALL_ACTION_RATIOS
        )

        reveals: list[LatencySample] = []
        baseline_ms, rolls = await sample_with_baseline(
            harness, partial(_time_roll, clients, campaign, reveals), ROLL_COUNT
        )
        yield build_latency_metric("A roll", rolls, baseline_ms, *LARGE_ACTION_RATIOS)
        yield build_latency_metric(
            "A reveal of every die", reveals[WARM_UP_COUNT:], baseline_ms, *LARGE_ACTION_RATIOS
        )

        baseline_ms, edits = await sample_with_baseline(
            harness, partial(_time_sheet_edit, clients, deployment)
        )
        yield build_latency_metric(
            "An edit of a sheet that all six have open", edits, baseline_ms, *LARGE_ACTION_RATIOS
        )


async def sample_with_baseline(
    harness: Harness,
    action: Callable[[], Awaitable[LatencySample]],
    sample_count: int = SAMPLE_COUNT,
) -> tuple[float, list[LatencySample]]:
    baseline_samples, samples = [], []
    for _ in range(WARM_UP_COUNT + sample_count):
        baseline_samples += await harness.sample_baseline()
        samples.append(await action())
    return median(baseline_samples), samples[WARM_UP_COUNT:]


def build_latency_metric(
    label: str,
    samples: list[LatencySample],
    baseline_ms: float,
    max_ratio: float,
    goal: float | None = None,
) -> Metric:
    median_ms = median(sample.duration_ms for sample in samples)
    return Metric(
        label, median_ms, "ms", [check_ratio(median_ms, baseline_ms, "floor", max_ratio, goal)]
    )


async def time_bet(clients: ClientGroup, campaign: GeneratedCampaign) -> LatencySample:
    word = generate_unique_word()
    fields = {"side": 0, "wording": f"Knows every pass of the {word} hills"}
    return await clients.time_command(
        clients.player, "bet.add", word, resolution=campaign.resolution_uid, **fields
    )


async def time_and_withdraw_bet(clients: ClientGroup, campaign: GeneratedCampaign) -> LatencySample:
    """Time a Bet, then withdraw it so that each sample starts from the same balance."""
    sample = await time_bet(clients, campaign)
    await clients.player.require_command_success(
        "bet.withdraw", resolution=campaign.resolution_uid, bet=sample.uid
    )
    return sample


async def time_post(clients: ClientGroup, campaign: GeneratedCampaign) -> LatencySample:
    word = generate_unique_word()
    text = f"The wind rises out of the *{word}* gorge, and the whole bridge hums. " * 2
    return await clients.time_command(
        clients.player, "post.write", word, text=text, scene=campaign.scene_uid
    )


async def _time_roll(
    clients: ClientGroup, campaign: GeneratedCampaign, reveals: list[LatencySample]
) -> LatencySample:
    """Use a new resolution for each sample, because a voided roll would still be rendered."""
    gm = clients.gm
    resolution_uid = await gm.require_command_success("resolution.start", scene=campaign.scene_uid)
    params = {"resolution": resolution_uid}
    for index in range(BET_COUNT):
        sender = clients.clients[index % 4]
        await sender.require_command_success(
            "bet.add", side=int(sender is gm), wording=generate_unique_word(), **params
        )
    focus = generate_unique_word()
    await gm.require_command_success("resolution.frame", focus=focus, **params)
    await gm.wait_until(lambda: gm.has_text(focus))
    throw_sample = await clients.time_command(
        gm, "roll.throw", 'id="thrown-', **gm.get_button_fields("roll.throw")
    )
    params["roll"] = gm.get_button_fields("roll.reveal")["roll"]
    reveals.append(await clients.time_command(gm, "roll.reveal", 'id="count-', **params))
    await gm.require_command_success("roll.void", **params)
    await gm.require_command_success("resolution.drop", **params)
    return throw_sample


async def _time_sheet_edit(
    clients: ClientGroup, deployment: Deployment[GeneratedCampaign]
) -> LatencySample:
    truth_fields = deployment.site.run_in_django(_get_first_truth_fields, deployment.data)
    for client in clients.clients:
        if not client.has_text(f'id="truth-filter-{truth_fields["character"]}"'):
            await client.set_view_params(sheet=truth_fields["character"])
    word = generate_unique_word()
    return await clients.time_command(
        clients.player, "truth.edit", word, wording=word, **truth_fields
    )


def _get_first_truth_fields(campaign: GeneratedCampaign) -> dict[str, str]:
    snapshot = get_latest_snapshot(campaign.uid)
    seat_uid = campaign.credentials[1].seat_uid
    characters = get_characters(snapshot).values()
    hero = [character for character in characters if seat_uid in character.players][-1]
    truth = get_unredacted_sheet(snapshot, hero.pk).truths[0]
    return {"character": hero.uid, "entry": truth.id, "seen": compute_entry_token(truth)}
