"""A contribution's reading: its Prism, mode and Influences."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from rulesets.engine.errors import RulesError
from rulesets.engine.prism import CancelRule, Mode, Prism
from rulesets.engine.worldviews import animism, draconic, logic, mysticism, standard, theism
from rulesets.engine.worldviews.own import OwnPrism

Moon = Literal["", "full", "dark"]
Chaos = Literal["", "announced", "invoked"]

_WORLDVIEW_MODULES = {
    "standard": standard,
    "theism": theism,
    "animism": animism,
    "logic": logic,
    "mysticism": mysticism,
    "draconic": draconic,
}
WORLDVIEWS = tuple(_WORLDVIEW_MODULES)
PRISMS = (*WORLDVIEWS, "mirror")
MODES: tuple[Mode, ...] = ("weakened", "normal", "heroic")
LUNAR_WORLDVIEWS = ("theism", "animism", "logic")
ILLUMINATION_CANCEL_RULE = CancelRule(aim="six", optional=True)


@dataclass(frozen=True, slots=True)
class Reading:
    """The requested reading. `resolve_reading` returns the effective one."""

    # One of PRISMS, or "own" together with `own`.
    prism: str = "standard"
    mode: Mode = "normal"
    scale: int = 1
    # The Moon phase that applies to this contribution; "" if it is not Lunar.
    moon: Moon = ""
    keep_ones: bool = False
    illuminated: bool = False
    # Set by the GM: playing a 1 would Illuminate this character.
    may_illuminate: bool = False
    still_center: bool = False
    chaos: Chaos = ""
    own: OwnPrism | None = None
    # Set by `resolve_reading` on a Prism that a Mirror copied.
    mirrored: bool = False

    def __post_init__(self) -> None:
        if self.prism not in PRISMS and not (self.prism == "own" and self.own):
            raise RulesError("unknown_prism", prism=self.prism[:40], prisms=", ".join(PRISMS))
        if not 1 <= self.scale <= get_max_scale(self.prism):
            raise RulesError("scale_out_of_range", scale=self.scale, most=get_max_scale(self.prism))

    @property
    def chooses_patterns(self) -> bool:
        return self.prism == "draconic" and self.mode == "normal" and not self.mirrored

    @property
    def wyrm_attaches(self) -> bool:
        return self.prism == "draconic" and self.mode != "heroic" and not self.mirrored


def get_max_scale(prism: str) -> int:
    """Return the highest heroic scale of `prism`."""
    if prism == "mirror":
        return max(map(get_max_scale, WORLDVIEWS))
    return int(_WORLDVIEW_MODULES.get(prism, standard).MAX_SCALE)


def resolve_reading(reading: Reading, opposing_readings: Iterable[Reading] = ()) -> Reading:
    """Resolve a Mirror against `opposing_readings`, and reset the options that do not apply."""
    if reading.prism == "mirror":
        reading = _resolve_mirror(reading, opposing_readings)
    return _reset_inapplicable_options(reading)


@lru_cache(maxsize=256)
def _reset_inapplicable_options(reading: Reading) -> Reading:
    moon = reading.moon if reading.prism in LUNAR_WORLDVIEWS else ""
    mode = "normal" if reading.prism in ("standard", "own") else reading.mode
    mode = "weakened" if moon == "dark" else mode
    still_center = reading.still_center and reading.prism == "mysticism" and mode == "heroic"
    own = reading.own if reading.prism == "own" else None
    has_cancel_rule = reading.prism == "mysticism" or bool(own and own.cancel_faces)
    return replace(
        reading,
        mode=mode,
        scale=reading.scale if mode == "heroic" and not still_center else 1,
        moon=moon,
        keep_ones=reading.keep_ones and reading.prism == "theism" and moon == "full",
        illuminated=reading.illuminated and not has_cancel_rule,
        may_illuminate=reading.may_illuminate and not (has_cancel_rule or reading.illuminated),
        still_center=still_center,
        own=own,
    )


def _resolve_mirror(mirror: Reading, opposing_readings: Iterable[Reading]) -> Reading:
    # An opposing Mirror has no Worldview to copy.
    opposing_prisms = {
        (other.prism, other.own if other.prism == "own" else None)
        for other in opposing_readings
        if other.prism != "mirror"
    }
    prism, own = opposing_prisms.pop() if len(opposing_prisms) == 1 else ("standard", None)
    scale = min(mirror.scale, get_max_scale(prism))
    return replace(mirror, prism=prism, own=own, scale=scale, mirrored=True)


def build_prism(reading: Reading) -> Prism:
    """Build the `Prism` of a resolved `reading`."""
    if reading.own:
        prism = reading.own.build_prism()
    else:
        mode = "normal" if reading.still_center else reading.mode
        prism = _WORLDVIEW_MODULES[reading.prism].build_prism(
            mode, reading.scale, reading.moon == "full"
        )
    if reading.keep_ones:
        prism = replace(prism, rethrow_faces=frozenset())
    if reading.illuminated or reading.may_illuminate:
        prism = replace(prism, cancel=ILLUMINATION_CANCEL_RULE)
    return prism


def compute_dice_count(
    reading: Reading, bet_count: int, opposing_bet_count: int, extra_dice_count: int = 0
) -> int:
    """Return one die per Bet (per opposing Bet with Still Center), plus Fate or unnamed dice."""
    has_still_center = resolve_reading(reading).still_center
    return (opposing_bet_count if has_still_center else bet_count) + extra_dice_count
