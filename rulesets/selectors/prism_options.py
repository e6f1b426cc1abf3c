"""The Prisms that a character sheet can choose from."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.functional import lazy
from django_stubs_ext import StrOrPromise

from campaigns.cache import Snapshot
from rulesets import engine
from rulesets.presentation.display_names import MODE_TERMS, get_prism_term
from rulesets.presentation.prism_descriptions import describe_custom_prism
from rulesets.selectors.prisms import get_custom_prisms, list_enabled_prisms
from rulesets.selectors.table_rules import get_table_rules


@dataclass(frozen=True)
class PrismOption:
    """A Worldview that a sheet can have.

    Names are lazy, because the cached value is shared between languages.
    """

    code: str
    name: StrOrPromise
    explanation: StrOrPromise
    in_play: bool = True
    # The names of its weakened and heroic modes; empty if it has no modes.
    weakened: StrOrPromise = ""
    heroic: StrOrPromise = ""
    max_scale: int = 1
    own: engine.OwnPrism | None = None


def _build_worldview_option(snapshot: Snapshot, code: str) -> PrismOption:
    term = get_prism_term(code, get_table_rules(snapshot).vocabulary)
    weakened = MODE_TERMS.get((code, "weakened"))
    heroic = MODE_TERMS.get((code, "heroic"))
    return PrismOption(
        code,
        term.name,
        term.explanation,
        in_play=code in list_enabled_prisms(snapshot),
        weakened=weakened.name if weakened else "",
        heroic=heroic.name if heroic else "",
        max_scale=engine.get_max_scale(code),
    )


def get_prism_options(snapshot: Snapshot) -> Mapping[str, PrismOption]:
    """Return the Prisms by code. The result always includes `standard`."""
    options = {code: _build_worldview_option(snapshot, code) for code in engine.WORLDVIEWS}
    for code, prism in get_custom_prisms(snapshot).items():
        explanation = lazy(describe_custom_prism, str)(prism)
        options[code] = PrismOption(code, prism.name, explanation, own=prism)
    return options
