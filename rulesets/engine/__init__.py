"""The game rules: no Django, no I/O, and injected dice. Every value is frozen and hashable.

Running a roll:
    dice = build_random_dice(SystemRandom())  # in tests: ScriptedDice([6, 3, 2, 4])
    roll = start_roll(balance, dice).roll  # thrown, nothing revealed
    roll = advance_roll(roll, RevealDecision(key), dice).roll  # no key: reveals all
    serialize_roll(roll), deserialize_roll(data)  # full state: never send it to a client
    build_roll_view(roll, typist_of={key})  # the only value that may be displayed

The `RollUpdate` from `start_roll` and `advance_roll` may contain unrevealed dice. A `RollView`
contains none, except those that the viewer typed. Each prompt has a `kind` and its contribution's
`key`, and accepts these decisions:

    DicePrompt       TypeDiceDecision, KeepOnesDecision (if `may_keep`), AutoThrowDecision
    EffectPrompt     PlayEffectDecision, DeclineDecision (if `optional`), PlaySuggestedDecision
    PatternPrompt    PlayPatternDecision, PlaySuggestedDecision
    SuccessesPrompt  ManualSuccessesDecision

`RevealDecision` and `ManualSuccessesDecision` are allowed until the verdict;
`CorrectDiceDecision`, `ManualVerdictDecision` and `VoidDecision` also after it. A typed
contribution may be revealed before it is complete: its dice then appear as they are typed. Forced
plays and the verdict are applied automatically. An escalation is a new roll.

Related functions:
    resolve_reading      the effective reading: Mirror resolved, unused Influences dropped
    compute_dice_count   a contribution's number of dice, Still Center included
    compute_fate_change  a roll's effect on the Fate Gauge
    compute_traces       Illumination, attachment, spirits and Breach to offer on sheets
    compute_odds         may take seconds: call it through `rulesets.odds_pool`

Invalid input raises `RulesError` with a `code` and `params`; `rulesets.presentation` has the
messages.
"""

from rulesets.engine.balance import (
    MAX_CONTRIBUTION_COUNT,
    MAX_DICE_COUNT,
    Balance,
    Contribution,
    DiceSource,
    find_standalone_side,
    validate_contribution_count,
    validate_dice_count,
)
from rulesets.engine.correction import list_typed_throws
from rulesets.engine.decisions import (
    AutoThrowDecision,
    CorrectDiceDecision,
    Decision,
    DeclineDecision,
    KeepOnesDecision,
    ManualSuccessesDecision,
    ManualVerdictDecision,
    PlayEffectDecision,
    PlayPatternDecision,
    PlaySuggestedDecision,
    RevealDecision,
    TypeDiceDecision,
    VoidDecision,
)
from rulesets.engine.dice import DiceRoller, ScriptedDice, build_random_dice, parse_faces
from rulesets.engine.errors import RulesError
from rulesets.engine.fate import compute_fate_change, count_fate_dice
from rulesets.engine.interpretation import InterpretationPrompt, list_interpretation_prompts
from rulesets.engine.named_effects import NamedEffect
from rulesets.engine.odds import Odds, compute_mean_successes, compute_odds
from rulesets.engine.prism import Mode
from rulesets.engine.procedure import RollUpdate, advance_roll, start_roll
from rulesets.engine.prompts import DicePrompt, EffectPrompt, PatternPrompt, Prompt, SuccessesPrompt
from rulesets.engine.reading import (
    LUNAR_WORLDVIEWS,
    MODES,
    PRISMS,
    WORLDVIEWS,
    Chaos,
    Moon,
    Reading,
    compute_dice_count,
    get_max_scale,
    resolve_reading,
)
from rulesets.engine.roll_view import (
    ContributionView,
    DieView,
    RollView,
    SideView,
    build_roll_view,
    remove_unrevealed_steps,
)
from rulesets.engine.scoring import Count, Group
from rulesets.engine.steps import Roll, Step, deserialize_roll, serialize_roll
from rulesets.engine.traces import Trace, TraceKind, compute_traces
from rulesets.engine.verdict import LEFT, RIGHT, SIDES, Side, TieRule, Verdict, compare_totals
from rulesets.engine.worldviews.own import OwnPrism

__all__ = [
    "LEFT",
    "LUNAR_WORLDVIEWS",
    "MAX_CONTRIBUTION_COUNT",
    "MAX_DICE_COUNT",
    "MODES",
    "PRISMS",
    "RIGHT",
    "SIDES",
    "WORLDVIEWS",
    "AutoThrowDecision",
    "Balance",
    "Chaos",
    "Contribution",
    "ContributionView",
    "CorrectDiceDecision",
    "Count",
    "Decision",
    "DeclineDecision",
    "DicePrompt",
    "DiceRoller",
    "DiceSource",
    "DieView",
    "EffectPrompt",
    "Group",
    "InterpretationPrompt",
    "KeepOnesDecision",
    "ManualSuccessesDecision",
    "ManualVerdictDecision",
    "Mode",
    "Moon",
    "NamedEffect",
    "Odds",
    "OwnPrism",
    "PatternPrompt",
    "PlayEffectDecision",
    "PlayPatternDecision",
    "PlaySuggestedDecision",
    "Prompt",
    "Reading",
    "RevealDecision",
    "Roll",
    "RollUpdate",
    "RollView",
    "RulesError",
    "ScriptedDice",
    "Side",
    "SideView",
    "Step",
    "SuccessesPrompt",
    "TieRule",
    "Trace",
    "TraceKind",
    "TypeDiceDecision",
    "Verdict",
    "VoidDecision",
    "advance_roll",
    "build_random_dice",
    "build_roll_view",
    "compare_totals",
    "compute_dice_count",
    "compute_fate_change",
    "compute_mean_successes",
    "compute_odds",
    "compute_traces",
    "count_fate_dice",
    "deserialize_roll",
    "find_standalone_side",
    "get_max_scale",
    "list_interpretation_prompts",
    "list_typed_throws",
    "parse_faces",
    "remove_unrevealed_steps",
    "resolve_reading",
    "serialize_roll",
    "start_roll",
    "validate_contribution_count",
    "validate_dice_count",
]
