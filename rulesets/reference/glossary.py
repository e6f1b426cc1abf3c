"""The game's terms, for the rules page. `display_names` has the Prisms, modes and Influences."""

from itertools import chain

from django.utils.translation import gettext_lazy as _

from rulesets.presentation.display_names import INFLUENCE_TERMS, PRISM_TERMS, Term

STEPS = (
    (_("Movement"), _("Each character says what they intend.")),
    (_("Death"), _("The consequences that matter are announced.")),
    (_("Harmony"), _("The table sets the question, its scope and its two outcomes.")),
    (_("Stasis"), _("Frame Factors are noted and Bets gathered.")),
    (_("Life"), _("The dice are thrown.")),
    (_("Disorder"), _("Each roll is read through its Prism.")),
    (_("Truth"), _("The two answers are compared.")),
    (_("Illusion"), _("The table tells what happened, and a sheet may change.")),
)

FRAME_TERMS = (
    Term("intention", _("Intention"), _("What a character is trying to bring about.")),
    Term(
        "consequences",
        _("Announced consequences"),
        _("What is at stake, said before the roll so that nobody is caught unawares."),
    ),
    Term("focus", _("Focus"), _("The one question that the roll will answer.")),
    Term(
        "zoom",
        _("Zoom"),
        _("How much the roll settles: a single Action, a Sequence, or a whole Script."),
    ),
    Term(
        "outcome",
        _("Outcome, side"),
        _(
            "One of the two ways the Focus can go. A side is an outcome and not a team, so heroes"
            " can back opposite sides."
        ),
    ),
    Term(
        "frame-factor",
        _("Frame Factor"),
        _("A truth that rules something out. It shapes the question and gives no die."),
    ),
    Term(
        "time",
        _("GM, Time"),
        _("The GM runs the world and has the last word on which Bets count."),
    ),
)

BET_TERMS = (
    Term(
        "truth",
        _("Truth"),
        _("Something that holds in the fiction: a line on a sheet, or a fact of the scene."),
    ),
    Term(
        "bet",
        _("Bet"),
        _(
            "A truth that matters to this Focus. It gives one die to the outcome it favours, "
            "whoever it belongs to: your own wound weighs against you. Without a Bet there is no "
            "die."
        ),
    ),
    Term(
        "contribution",
        _("Contribution"),
        _(
            "The dice of one viewpoint on one side. Each is thrown and read on its own, even when"
            " two share a Worldview, and then their Successes are added."
        ),
    ),
    Term(
        "obstacle",
        _("Obstacle"),
        _(
            "A contribution that is no character’s: a storm, a wall, a crowd. It is read by its "
            "own Worldview or the place’s, by the standard Prism, or as a Mirror."
        ),
    ),
    Term(
        "prism",
        _("Prism, Worldview"),
        _(
            "A way to read dice. A character’s Worldview is their Prism, so the same faces mean "
            "different things to different people."
        ),
    ),
    Term(
        "place-of-power",
        _("Place of power"),
        _("Obstacles with no Worldview are read by the place’s."),
    ),
    Term(
        "mode",
        _("Mode, scale"),
        _(
            "A Worldview is weakened, normal or heroic, and some heroic ones have several scales."
            " Both are fixed before the roll."
        ),
    ),
    Term(
        "success",
        _("Success"),
        _("What a reading counts. A side’s total is reality’s answer for that outcome."),
    ),
)

RESULT_TERMS = (
    Term(
        "victory",
        _("Victory, Defeat"),
        _("The side with more Successes comes true: a Yes for it, and a No for the other."),
    ),
    Term(
        "dominance",
        _("Dominance"),
        _(
            "The winner leads by at least two and has more than double the loser’s count: 3 "
            "against 1 dominates, 4 against 2 does not."
        ),
    ),
    Term(
        "exploit",
        _("Exploit, Feat"),
        _("Dominance lets the winner’s Yes become a “Yes, and”, if the fiction calls for it."),
    ),
    Term(
        "fiasco",
        _("Fiasco"),
        _("Dominance lets the loser’s No become a “No, and”, with or without an Exploit."),
    ),
    Term(
        "status-quo",
        _("Status quo"),
        _("Equal counts. Things stay as they are, or the table tells a “Yes, but” or a “No, but”."),
    ),
    Term(
        "escalation",
        _("Escalation"),
        _(
            "Refusing a Status quo. The Bets stay, each side that pushes adds one for its "
            "determination, and everything is thrown again."
        ),
    ),
)

TERMS_BY_PRISM = {
    "animism": (
        Term(
            "pact",
            _("Spiritual Pact"),
            _("Each die joins one Pact at most: three 5s make one, and four make two."),
        ),
        Term(
            "spirits",
            _("Spirits"),
            _("An animist’s Exploit may bind a spirit, and a Fiasco may send one away."),
        ),
    ),
    "draconic": (
        Term("stasis", _("Egg’s Stasis"), _("A pattern: one value that shows twice or more.")),
        Term(
            "ouroboros",
            _("Ouroboros"),
            _("A pattern: a 1 and an 8. Either may be part of a Stasis too."),
        ),
        Term(
            "wyrm",
            _("Wyrm"),
            _(
                "Taking a pattern’s Success. However many are taken, they allow one attachment "
                "for the whole resolution."
            ),
        ),
        Term("utuma", _("Utuma"), _("Giving up a pattern: no Success, and no attachment.")),
    ),
}

RELATED_INFLUENCE_TERMS = (
    Term(
        "influence",
        _("Influence"),
        _("The Moon, Illumination or Chaos: a force that acts on top of a Worldview."),
    ),
    Term(
        "moon",
        _("The Moon"),
        _(
            "It touches only Lunar theists, animists and logicians. In its other phases, and "
            "inside the Glowline, they read as usual."
        ),
    ),
    Term(
        "chaos",
        _("Chaos, Breach"),
        _("Chaos changes no die. It opens a Breach, a new chapter on the sheet."),
    ),
)

OPTIONAL_RULE_TERMS = (
    Term(
        "fate-gauge",
        _("Fate Gauge"),
        _(
            "Before a roll, the side with fewer Bets banks the difference, to spend as dice on a "
            "later roll. What one side banks cancels what the other holds."
        ),
    ),
    Term(
        "embodied-bet",
        _("Embodied Bet"),
        _("One Bet a side may be embodied: it keeps its die and adds a Success."),
    ),
    Term(
        "ties",
        _("Ties"),
        _("A table may rule that every tie is a Status quo, or that one side wins it."),
    ),
    Term(
        "suggested-play",
        _("Suggested play"),
        _("The site’s one-click answer to every open choice, and the one that the odds assume."),
    ),
)

TERMS_BY_ANCHOR = {
    term.anchor: term
    for term in chain(
        FRAME_TERMS,
        BET_TERMS,
        RESULT_TERMS,
        PRISM_TERMS.values(),
        *TERMS_BY_PRISM.values(),
        INFLUENCE_TERMS.values(),
        RELATED_INFLUENCE_TERMS,
        OPTIONAL_RULE_TERMS,
    )
}
