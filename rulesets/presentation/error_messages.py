"""The localized message for each `RulesError` code."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from rulesets.engine import RulesError

ERROR_MESSAGES = {
    # Building a roll.
    "no_dice": _("There is no die to roll. Add a Bet to either side first."),
    "too_many_dice": _("A contribution holds from 0 to %(most)s dice, not %(dice)s."),
    "too_many_contributions": _("A side holds at most %(most)s contributions, not %(count)s."),
    "unknown_prism": _("“%(prism)s” is not a Prism. Use one of: %(prisms)s."),
    "scale_out_of_range": _("Scale %(scale)s is out of range: this Prism goes up to %(most)s."),
    "not_enough_fate": ngettext_lazy(
        "The Fate Gauge holds %(held)s die for that side, not %(spent)s.",
        "The Fate Gauge holds %(held)s dice for that side, not %(spent)s.",
        "held",
    ),
    "number_out_of_range": _(
        "%(value)s is out of range: give a number from %(least)s to %(most)s."
    ),
    # Typed dice.
    "not_a_face": _("“%(text)s” is not a face. Type one number for each die, like 6 4 1."),
    "wrong_count": ngettext_lazy(
        "This needs %(expected)s face, and you gave %(given)s.",
        "This needs %(expected)s faces, and you gave %(given)s.",
        "expected",
    ),
    "face_out_of_range": _("A D%(size)s has no %(face)s: its faces go from 1 to %(size)s."),
    "no_dice_awaited": _("This contribution already has all its dice."),
    "cannot_reroll": _("That die cannot be rerolled. Pick one that gives no Success."),
    "not_typed": _("Only dice that were typed in can be corrected."),
    "too_many_corrections": _("These dice were corrected %(most)s times. Void the roll instead."),
    # Revealing and choosing.
    "unknown_contribution": _("That contribution is not in this roll."),
    "already_revealed": _("That has already been revealed."),
    "not_all_revealed": _("Choices wait until every contribution has been revealed and read."),
    "no_such_choice": _("That choice is no longer open."),
    "illegal_target": _("That die cannot be taken. Pick one of the lit dice."),
    "cannot_act": _("That die cannot act on another roll."),
    "not_optional": _("The rules do not let this be declined."),
    "roll_is_over": _("This roll is over."),
    # Custom Prisms.
    "die_size": _("There is no D%(size)s here. Choose among %(sizes)s faces."),
    "never_stops": _(
        "Every face throws another die, so this Prism would never stop rolling. Leave some faces "
        "that neither reroll nor add a die."
    ),
    "rolls_too_long": _(
        "This Prism would hardly ever stop rolling. Let at most %(most)s faces reroll or add a die."
    ),
    "prism_does_nothing": _(
        "This Prism gives no Success and cancels no die. Give it a face that scores, a set, a sum"
        " or a face that cancels."
    ),
    "prompt_too_long": _("A prompt has at most %(most)s characters."),
    "effect_name_length": _("An effect needs a name of at most %(most)s characters."),
    "too_many_named_effects": _("A Prism has at most %(most)s named effects."),
    "run_too_long": _("A D%(size)s cannot show a run of %(length)s values."),
    # Dice notation.
    "bad_notation": _("“%(text)s” is not dice notation. Try 2d8+1, d%% or 4d6kh3."),
    "notation_too_large": _("A roll has at most %(dice)s dice and %(terms)s terms."),
    # Random tables.
    "table_too_long": _("A random table has at most %(most)s characters."),
    "table_entry_count": _("A random table has from 1 to %(most)s entries, one a line."),
    "table_entry_too_long": _("Line %(line)s is longer than %(most)s characters."),
    "table_range_missing": _("Line %(line)s needs a number or a range, like the others."),
    "table_range_reversed": _("The range of line %(line)s ends before it starts."),
    "table_range_gap": _("Line %(line)s should start at %(expected)s, with no gap or overlap."),
    "table_dice_range": _("With %(dice)s, the ranges must cover %(least)s to %(most)s."),
    "table_weight": _("The weight of line %(line)s must be from 1 to %(most)s."),
    "table_cycle": _("A random table cannot lead back to itself: %(names)s."),
    "table_too_many_draws": _("One roll on “%(name)s” could draw more than %(most)s entries."),
    # JSON input.
    "not_a_roll": _("This line is not a roll in JSON (%(detail)s)."),
    "unknown_key": _("Unknown key: %(path)s."),
    "missing_key": _("Missing key: %(path)s."),
    "bad_value": _("Wrong value for %(path)s (%(detail)s)."),
    "unknown_pattern": _(
        "“%(pattern)s” is not a pattern for utuma. Use ouroboros, or stasis:1 to stasis:8."
    ),
    "missing_draws": _("Missing draws: the rerolls need more than the %(given)s given."),
    "surplus_draws": _("Surplus draws: %(given)s given, but the rerolls use %(used)s."),
    "effect_without_actor": _("Effect %(number)s is illegal: “by” names no contribution."),
    "effect_without_die": _("Effect %(number)s is illegal: that contribution has no 1 to play."),
    "effect_without_target": _(
        "Effect %(number)s is illegal: opposing contribution %(on)s has no %(face)s that it may "
        "take."
    ),
    "unplayed_one": _(
        "A mystic’s 1 is left unplayed while it has a target. Add it to the effects."
    ),
}


def format_rules_error(error: RulesError) -> str:
    return str(ERROR_MESSAGES[error.code] % error.params)
