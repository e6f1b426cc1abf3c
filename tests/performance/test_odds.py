import pickle
import time
from dataclasses import replace

from rulesets import engine, odds_jobs, odds_pool
from rulesets.engine.reading import build_prism
from rulesets.engine.simulation import compute_trial_count
from rulesets.forms.reference import READINGS_BY_CODE
from rulesets.selectors.table_rules import get_table_rules


def test_odds_worker_matches_in_process_odds_with_default_rules(campaign):
    table_rules = get_table_rules(campaign.gm.build_context().snapshot)
    roll_balance = campaign.resolution.balance.build_engine_balance(table_rules)
    assert odds_pool.request_odds(roll_balance, timeout_seconds=60) == engine.compute_odds(
        roll_balance
    )


def build_largest_pools(reading):
    side = [
        (build_prism(engine.resolve_reading(reading)), engine.MAX_DICE_COUNT)
    ] * engine.MAX_CONTRIBUTION_COUNT
    return side, side


def test_compute_trial_count_keeps_minimum_for_largest_worldview_pools():
    for reading in READINGS_BY_CODE.values():
        assert compute_trial_count(build_largest_pools(replace(reading, illuminated=True))) >= 2_500


def test_compute_trial_count_drops_below_minimum_for_extreme_custom_prism():
    extreme_prism = engine.OwnPrism("Endless", add_faces=(2, 3, 4, 5, 6), cancel_faces=(1, 2, 3))
    assert (
        20
        < compute_trial_count(build_largest_pools(engine.Reading("own", own=extreme_prism)))
        < 2_500
    )


def build_mystic_balance(contribution_count, dice_count):
    left, right = (
        tuple(
            engine.Contribution(f"{side}{index}", dice_count, engine.Reading("mysticism"))
            for index in range(contribution_count)
        )
        for side in "lr"
    )
    return engine.Balance(left, right)


def test_first_estimate_of_fullest_balance_has_few_trials_and_bounded_size():
    balance = build_mystic_balance(engine.MAX_CONTRIBUTION_COUNT, engine.MAX_DICE_COUNT)
    estimate = odds_jobs.compute_first_estimate(balance)
    assert estimate.odds.trials == 10
    assert not estimate.odds.is_final
    assert len(pickle.dumps(estimate)) < 20_000


def test_request_odds_refines_first_estimate_to_unbatched_result():
    balance = build_mystic_balance(1, 4)
    first_odds = odds_pool.request_odds(balance, timeout_seconds=60, refined=False)
    expected_odds = engine.compute_odds(balance)
    assert (first_odds.trials, expected_odds.trials) == (1_250, 10_000)
    deadline = time.monotonic() + 60
    while odds_pool.request_odds(balance) != expected_odds:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert odds_pool.request_odds(balance, refined=False) == first_odds
