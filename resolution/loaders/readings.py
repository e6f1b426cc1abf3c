"""Computes each contribution's reading from its sheet, then the scene, then its overrides."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from campaigns.access import require_found
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.visibility import GMS, TABLE
from resolution.choices import ResolutionState
from resolution.data.balance import READING_FIELDS, ContributionData, Viewpoint
from resolution.data.resolutions import ResolutionData
from resolution.loaders.bets import list_contributions
from resolution.loaders.resolutions import find_resolution
from resolution.models import Contribution
from rulesets import engine
from rulesets.selectors.prisms import get_custom_prisms, list_enabled_prisms
from rulesets.selectors.table_rules import get_table_rules
from sheets.document.sheet import Worldview
from sheets.loaders import get_characters
from sheets.quotes import quote_name

# Bounds the rows that a new contribution searches, however long the campaign.
MAX_REMEMBERED_CONTRIBUTION_COUNT = 1000


@cache_by_revision
def get_viewpoints(snapshot: Snapshot, resolution_uid: str) -> Mapping[str, Viewpoint]:
    resolution = require_found(find_resolution(snapshot, resolution_uid))
    contributions = list_contributions(snapshot, resolution.pk)
    return {
        contribution.uid: _build_viewpoint(snapshot, resolution, contribution)
        for contribution in contributions
    }


def _build_viewpoint(
    snapshot: Snapshot, resolution: ResolutionData, contribution: ContributionData
) -> Viewpoint:
    character = get_characters(snapshot).get(contribution.character)
    worldview = character.worldview if character else Worldview()
    # Obstacles with the standard Prism use the scene's `place_prism`.
    place_prism = resolution.scene.place_prism if resolution.scene else ""
    local_worldview = worldview
    if contribution.obstacle and worldview.prism == "standard" and place_prism:
        local_worldview = replace(worldview, prism=place_prism)
    reading = _build_reading(snapshot, resolution, contribution, local_worldview)
    choices = {
        key: value for key, value in contribution.override.items() if key not in READING_FIELDS
    }
    base_reading = _build_reading(
        snapshot,
        resolution,
        contribution._replace(override=choices),
        worldview if character else local_worldview,
    )
    usual_reading = None if base_reading == reading else engine.resolve_reading(base_reading)
    # A quoted name follows its character until the resolution opens.
    is_name_pending = contribution.quotes and resolution.state == ResolutionState.PREPARED
    if character and (is_name_pending or not (contribution.obstacle or character.hidden)):
        name_quote = quote_name(character.uid, character.name)
        return Viewpoint(character.name, reading, name_quote, usual_reading)
    return Viewpoint(contribution.name, reading, contribution.name_quote, usual_reading)


def _build_reading(
    snapshot: Snapshot,
    resolution: ResolutionData,
    contribution: ContributionData,
    worldview: Worldview,
) -> engine.Reading:
    requested = asdict(worldview) | dict(contribution.override)
    if requested["prism"] not in list_enabled_prisms(snapshot):
        requested["prism"] = worldview.prism
    influences = {}
    if get_table_rules(snapshot).influences:
        influences = _build_influence_fields(resolution, contribution, requested)
    return engine.Reading(**build_prism_fields(snapshot, requested), **influences)


def build_prism_fields(snapshot: Snapshot, requested: Mapping[str, Any]) -> dict[str, Any]:
    code = requested["prism"] if requested["prism"] in list_enabled_prisms(snapshot) else "standard"
    custom_prism = get_custom_prisms(snapshot).get(code)
    prism = "own" if custom_prism else code
    return {
        "prism": prism,
        "own": custom_prism,
        "mode": requested["mode"],
        "scale": min(requested["scale"], engine.get_max_scale(prism)),
        "still_center": prism == "mysticism" and bool(requested.get("still_center")),
    }


def _build_influence_fields(
    resolution: ResolutionData, contribution: ContributionData, requested: Mapping[str, Any]
) -> dict[str, Any]:
    moon = requested.get("moon")
    if not moon and requested["lunar"] and resolution.scene:
        moon = resolution.scene.moon
    is_character = bool(contribution.character) and not contribution.obstacle
    default_chaos = "announced" if resolution.frame.chaos_risk and is_character else ""
    return {
        "moon": moon if moon in ("full", "dark") else "",
        "keep_ones": bool(requested.get("keep_ones")),
        "illuminated": requested["illuminated"] in (True, "yes"),
        "may_illuminate": resolution.frame.illumination_possible and is_character,
        "chaos": "invoked" if requested.get("invoke_chaos") else default_chaos,
    }


def query_reusable_contributions(
    snapshot: Snapshot, resolution: ResolutionData, condition: Q
) -> QuerySet[Contribution]:
    """Return the contributions whose settings `resolution` can copy, the last played first.

    Those of a prepared resolution are secret, and those of a limited one stay in its scene.
    """
    is_in_public_scene = Q(resolution__scene=None) | Q(resolution__scene__audience=TABLE)
    is_reusable = is_in_public_scene & Q(resolution__audience=TABLE)
    if resolution.scene and resolution.scene.audience != GMS:
        audiences = (TABLE, resolution.scene.audience)
        is_reusable |= Q(resolution__scene=resolution.scene.pk, resolution__audience__in=audiences)
    contributions = Contribution.objects.filter(campaign=snapshot.pk).order_by("-pk")
    latest_pks = contributions.values("pk")[:MAX_REMEMBERED_CONTRIBUTION_COUNT]
    return (
        Contribution.objects.filter(is_reusable, condition, pk__in=latest_pks)
        .exclude(resolution=resolution.pk)
        .alias(played_at=Coalesce("resolution__settled_at", "resolution__created_at"))
        .order_by("-played_at", "-pk")
    )
