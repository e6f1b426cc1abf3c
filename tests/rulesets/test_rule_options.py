from dataclasses import replace

import pytest

from rulesets import engine
from tests.rulesets.roll_helpers import (
    CUSTOM_PRISM,
    apply_decisions,
    build_entry,
    build_revealed_roll,
)


@pytest.mark.parametrize(
    ("ties", "winner", "may_escalate"),
    [
        ("escalate", None, True),
        ("status_quo", None, False),
        ("left", 0, False),
        ("right", 1, False),
    ],
)
def test_tied_verdict_follows_tie_rule(ties, winner, may_escalate):
    verdict = engine.build_roll_view(
        build_revealed_roll([build_entry("a", [2])], [build_entry("b", [4])], ties=ties)
    ).verdict
    assert verdict == engine.Verdict((1, 1), winner, may_escalate=may_escalate)


def test_verdict_is_not_dominated_when_dominance_is_disabled():
    assert not engine.build_roll_view(
        build_revealed_roll([build_entry("a", [2, 2])], dominance=False)
    ).verdict.dominated


def test_compute_fate_change_tracks_bets_and_spent_dice():
    assert engine.count_fate_dice(engine.compute_fate_change(0, (5, 3)), engine.RIGHT) == 2
    assert engine.count_fate_dice(-2 + engine.compute_fate_change(-2, (1, 4)), engine.LEFT) == 1
    assert engine.compute_fate_change(-2, (3, 3), spent=(0, 2)) == 2
    assert engine.compute_fate_change(0, (6, 3), escalation=True) == 0
    with pytest.raises(engine.RulesError, match="not_enough_fate"):
        engine.compute_fate_change(-2, (3, 3), spent=(1, 0))


def test_still_center_throws_one_die_per_opposing_bet_in_normal_mode():
    still_center = engine.Reading("mysticism", "heroic", 2, still_center=True)
    assert (
        engine.compute_dice_count(
            still_center, bet_count=1, opposing_bet_count=4, extra_dice_count=1
        )
        == 5
    )
    assert (
        engine.compute_dice_count(
            replace(still_center, mode="normal"), bet_count=1, opposing_bet_count=4
        )
        == 1
    )
    mystic = build_entry("m", [1], "mysticism", mode="heroic", scale=2, still_center=True)
    assert engine.build_roll_view(
        build_revealed_roll([mystic], [build_entry("a", [5, 2])])
    ).verdict.totals == (0, 1)


def test_resolve_reading_copies_opposing_prism_and_keeps_mirror_mode():
    mirror = engine.Reading("mirror", "heroic", 4)
    copied = engine.resolve_reading(
        mirror, [engine.Reading("theism", "weakened", moon="full"), mirror]
    )
    assert copied == engine.Reading("theism", "heroic", 3, mirrored=True)
    assert (
        engine.resolve_reading(mirror, [engine.Reading("own", own=CUSTOM_PRISM)]).own
        == CUSTOM_PRISM
    )
    assert (
        engine.resolve_reading(mirror, [engine.Reading("theism"), engine.Reading()]).prism
        == "standard"
    )


@pytest.mark.parametrize(
    ("build", "code"),
    [
        (lambda: engine.Contribution("a", 41), "too_many_dice"),
        (
            lambda: engine.Balance(tuple(engine.Contribution(str(n), 1) for n in range(13)), ()),
            "too_many_con",
        ),
        (lambda: engine.Balance((engine.Contribution("a", 0),), ()), "no_dice"),
        (lambda: engine.Reading("own"), "unknown_prism"),
        (lambda: engine.Reading("theism", "heroic", 4), "scale_out_of_range"),
        (lambda: engine.OwnPrism("x", reroll_faces=(1, 2, 3), add_faces=(4, 5, 6)), "never_stops"),
        (lambda: replace(CUSTOM_PRISM, add_faces=tuple(range(2, 11))), "rolls_too_long"),
        (lambda: engine.OwnPrism("x", scores=(0,) * 6), "prism_does_nothing"),
        (lambda: engine.OwnPrism("x", cancel_faces=(7,)), "face_out_of_range"),
        (lambda: engine.OwnPrism("x", size=7), "die_size"),
        (lambda: engine.OwnPrism("x", set_size=1), "number_out_of_range"),
    ],
)
def test_constructors_reject_invalid_values(build, code):
    with pytest.raises(engine.RulesError, match=code):
        build()


def test_custom_prism_applies_every_option():
    # The 4 is rethrown as a 2, the 9 rerolls the 5 into a third 2, and the 10 adds a cancelling 1.
    custom_entry = build_entry("a", [4, 2, 5, 9, 10], "own", draws=[2, 2, 1], own=CUSTOM_PRISM)
    assert engine.build_roll_view(
        build_revealed_roll([custom_entry], [build_entry("b", [6])])
    ).verdict.totals == (5, 0)


def list_trace_kinds(*rolls, **options):
    return [
        trace.kind
        for trace in engine.compute_traces(
            [engine.build_roll_view(roll) for roll in rolls], **options
        )
    ]


def test_compute_traces_reports_only_first_illumination():
    for reading, expected in [("may_illuminate", ["illumination"]), ("illuminated", [])]:
        roll = build_revealed_roll(
            [build_entry("a", [1], **{reading: True})], [build_entry("b", [6])]
        )
        assert list_trace_kinds(apply_decisions(roll, engine.PlaySuggestedDecision())) == expected
        assert list_trace_kinds(apply_decisions(roll, engine.DeclineDecision("a"))) == []


def test_compute_traces_reports_one_attachment_unless_heroic_or_mirrored():
    weakened_roll = build_revealed_roll([build_entry("a", [1, 1, 8], "draconic", mode="weakened")])
    assert list_trace_kinds(weakened_roll, weakened_roll) == ["attachment"]
    assert list_trace_kinds(apply_decisions(weakened_roll, engine.VoidDecision())) == []
    heroic_entry = build_entry("a", [1, 8], "draconic", mode="heroic")
    roll = build_revealed_roll([heroic_entry], [build_entry("b", [3, 3], "mirror")])
    assert (list_trace_kinds(roll), engine.build_roll_view(roll).verdict.totals) == ([], (2, 1))


def test_compute_traces_reports_spirit_on_animist_exploit_or_fiasco():
    roll = build_revealed_roll(
        [build_entry("a", [2, 2], "animism")], [build_entry("b", [1], "animism")]
    )
    assert list_trace_kinds(roll) == []
    assert list_trace_kinds(roll, exploit=True) == ["bound_spirit"]
    assert list_trace_kinds(roll, fiasco=True) == ["departing_spirit"]


@pytest.mark.parametrize(
    ("chaos", "faces", "exploit", "round_count", "expects_breach"),
    [
        ("announced", [1], False, 1, True),
        ("announced", [2], False, 2, False),
        ("announced", [2, 2], False, 1, False),
        ("invoked", [2], False, 1, False),
        ("invoked", [2, 2, 2], False, 1, True),
        ("invoked", [2, 2, 2], True, 1, False),
        ("invoked", [2, 2, 2], True, 2, True),
    ],
)
def test_compute_traces_reports_breach_for_chaos(
    chaos, faces, exploit, round_count, expects_breach
):
    roll = build_revealed_roll([build_entry("a", faces, chaos=chaos)], [build_entry("b", [2])])
    assert list_trace_kinds(*[roll] * round_count, exploit=exploit) == ["breach"] * expects_breach


def test_compute_traces_reports_breach_only_if_chaos_invoked_before_escalation():
    plain, invoked = (
        build_revealed_roll([build_entry("a", [2, 2, 2], chaos=chaos)], [build_entry("b", [2])])
        for chaos in ("", "invoked")
    )
    assert list_trace_kinds(invoked, plain) == ["breach"]
    assert list_trace_kinds(plain, invoked, exploit=True) == []
