from collections.abc import Mapping

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.query_cache import select_rows
from rulesets import engine
from rulesets.models import CustomPrism
from rulesets.presentation.display_names import get_prism_name
from rulesets.selectors.table_rules import get_table_rules

CUSTOM_PRISM_PREFIX = "own:"


@cache_by_revision
def get_custom_prisms(snapshot: Snapshot) -> Mapping[str, engine.OwnPrism]:
    """Return the campaign's custom Prisms, keyed by their `own:<uid>` code."""
    rows = select_rows(
        lambda pk: CustomPrism.objects.filter(campaign=pk, removed=False).order_by("pk"),
        snapshot.pk,
    )
    return {CUSTOM_PRISM_PREFIX + row.uid: row.parse_definition() for row in rows}


@cache_by_revision
def list_enabled_prisms(snapshot: Snapshot) -> tuple[str, ...]:
    other_prisms = (*get_table_rules(snapshot).worldviews, *get_custom_prisms(snapshot))
    return ("standard", *other_prisms, "mirror") if other_prisms else ("standard",)


def list_prism_choices(snapshot: Snapshot, *, include_mirror: bool = True) -> list[tuple[str, str]]:
    custom_prisms = get_custom_prisms(snapshot)
    vocabulary = get_table_rules(snapshot).vocabulary
    choices = []
    for code in list_enabled_prisms(snapshot):
        if code in custom_prisms:
            choices.append((code, custom_prisms[code].name))
        elif include_mirror or code != "mirror":
            choices.append((code, get_prism_name(code, vocabulary)))
    return choices
