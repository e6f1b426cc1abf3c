"""The readings of sheets and of earlier obstacles."""

from dataclasses import asdict

from django.db.models import Q

from campaigns.access import ViewContext
from campaigns.cache import Snapshot
from resolution.data.balance import BalanceEntry
from resolution.data.resolutions import ResolutionData
from resolution.loaders.readings import build_prism_fields, query_reusable_contributions
from rulesets import engine
from rulesets.selectors.prisms import list_enabled_prisms
from rulesets.selectors.table_rules import get_table_rules
from sheets.document.sheet import Worldview
from sheets.loaders import get_characters

MAX_RECENT_OBSTACLE_COUNT = 6
# The number of contributions that are searched for distinct names.
RECENT_CONTRIBUTION_COUNT = 50


def compute_sheet_reading(snapshot: Snapshot, worldview: Worldview) -> engine.Reading | None:
    """Return the reading of `worldview`, or None if only the standard Prism is enabled."""
    illuminated = worldview.illuminated and get_table_rules(snapshot).influences
    reading = engine.Reading(
        **build_prism_fields(snapshot, asdict(worldview)), illuminated=illuminated
    )
    return engine.resolve_reading(reading) if len(list_enabled_prisms(snapshot)) > 1 else None


def find_usual_reading(context: ViewContext, entry: BalanceEntry) -> engine.Reading | None:
    """Return the reading that `entry` departs from, unless its sheet is hidden from the viewer."""
    if not entry.viewpoint.usual_reading:
        return None
    character = get_characters(context.snapshot).get(entry.contribution.character)
    if character and not context.viewer.can_view(character.audience):
        return None
    return entry.viewpoint.usual_reading


def list_recent_obstacle_names(context: ViewContext, resolution: ResolutionData) -> list[str]:
    """Return the names of the last obstacles without a sheet that `resolution` can reuse."""
    is_named_obstacle = Q(obstacle=True, character="") & ~Q(name="")
    obstacles = query_reusable_contributions(context.snapshot, resolution, is_named_obstacle)
    names = obstacles.values_list("name", flat=True)[:RECENT_CONTRIBUTION_COUNT]
    return list({name.casefold(): name for name in names}.values())[:MAX_RECENT_OBSTACLE_COUNT]
