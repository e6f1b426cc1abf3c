"""The stored values that prefill the GM's editor dialogs, by field name."""

from collections.abc import Mapping
from typing import Any

from campaigns.access import ViewContext, require_found, require_gm
from campaigns.models import CampaignScopedModel, PlaySession
from resolution.models import Handout, Scene, SceneTruth

type FieldValues = Mapping[str, Any]


def get_scene_fields(context: ViewContext, uid: str) -> FieldValues:
    return _get_field_values(context, Scene, uid)


def get_scene_truth_fields(context: ViewContext, uid: str) -> FieldValues:
    return _get_field_values(context, SceneTruth, uid)


def get_handout_fields(context: ViewContext, uid: str) -> FieldValues:
    return _get_field_values(context, Handout, uid)


def get_session_fields(context: ViewContext, uid: str) -> FieldValues:
    return _get_field_values(context, PlaySession, uid)


def _get_field_values(
    context: ViewContext, model: type[CampaignScopedModel], uid: str
) -> FieldValues:
    """Require a GM, because the result includes GM-only fields and unmasked quotes."""
    require_gm(context)
    return require_found(context.query_visible(model).filter(uid=uid).values().first())
