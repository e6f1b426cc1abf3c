from bs4 import BeautifulSoup
from django.template import Context, Template
from hypothesis import given, settings

from rulesets import engine
from rulesets.presentation.dice_layout import DieAction
from tests.rulesets.roll_helpers import (
    SEEDS,
    build_entry,
    build_revealed_roll,
    build_thrown_roll,
    generate_balances,
    play_random_roll,
    quick_settings,
)


def render_dice_html(roll, key="a", die_actions=()):
    template_context = Context(
        {
            "contribution": engine.build_roll_view(roll).get_contribution(key),
            "die_actions": die_actions,
        }
    )
    html = Template("{% load readings %}{% render_dice contribution die_actions %}").render(
        template_context
    )
    return BeautifulSoup(html, "html.parser")


def list_css_classes(soup, selector=".die"):
    return [" ".join(die["class"][1:]) for die in soup.select(selector)]


def test_dice_layout_shows_first_throw_count_when_unrevealed():
    soup = render_dice_html(build_thrown_roll([build_entry("a", [6, 6], "theism", [2, 2])]))
    assert (list_css_classes(soup), soup.div["aria-label"]) == (["down"] * 2, "2 dice, face down")


def test_dice_layout_shows_rerolled_and_added_dice():
    soup = render_dice_html(build_revealed_roll([build_entry("a", [6, 3], "theism", [6, 1])]))
    assert list_css_classes(soup) == ["p6 on", "p3 old", "p6 on", "p1"]
    assert soup.div["aria-label"] == "6, 3 turned to 6, and an added 1"


def test_dice_layout_nests_stasis_in_overlapping_ouroboros():
    soup = render_dice_html(build_revealed_roll([build_entry("a", [1, 3, 8, 8], "draconic")]))
    assert [die.text for die in soup.select("[data-caption=Ouroboros] .die")] == ["1", "8", "8"]
    assert len(soup.select("[data-caption=Ouroboros] [data-caption=Stasis] .die")) == 2


def test_dice_layout_keeps_group_of_broken_pact():
    soup = render_dice_html(
        build_revealed_roll(
            [build_entry("a", [5, 5], "animism")], [build_entry("m", [1], "mysticism")]
        )
    )
    assert list_css_classes(soup, ".ring.broken .die") == ["p5 gone", "p5"]


def test_dice_layout_renders_buttons_only_for_given_dice():
    soup = render_dice_html(
        build_revealed_roll([build_entry("a", [5, 2])]),
        die_actions=[DieAction("a-1", (("data-do", 'x"y'),)), DieAction("b-0")],
    )
    assert [(button["aria-label"], button["data-do"]) for button in soup.select("button")] == [
        ("2", 'x"y')
    ]


@settings(quick_settings, max_examples=40)
@given(generate_balances(), SEEDS)
def test_dice_layout_renders_each_die_once(balance, seed):
    roll = play_random_roll(balance, seed)[-1].roll
    for contribution in engine.build_roll_view(roll).contributions:
        assert len(render_dice_html(roll, contribution.key).select(".die:not(.old, .lent)")) == len(
            contribution.dice
        )
