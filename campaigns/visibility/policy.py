"""The Python and SQL forms of each model's `Label`. A property test holds them equal."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from django.apps import apps
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.module_loading import import_string

from campaigns.cache import Snapshot
from campaigns.labels import GMS, PER_ROW, intersect_audiences
from campaigns.models import CampaignScopedModel
from campaigns.visibility.viewer import Viewer


def compute_audience(row: CampaignScopedModel) -> str:
    """Intersect the stored audiences of `row` and its ancestors, loaded by `select_related`."""
    label = row.label
    audience = row.serializable_value("audience") if label.audience is PER_ROW else label.audience
    parent = getattr(row, label.parent) if label.parent else None
    return intersect_audiences(audience, compute_audience(parent)) if parent else audience


def can_view_row(
    viewer: Viewer, row: CampaignScopedModel, *, snapshot: Snapshot | None = None
) -> bool:
    loaded_audiences = _load_audiences(snapshot, viewer, type(row))
    if row.pk in loaded_audiences:
        return viewer.can_view(loaded_audiences[row.pk])
    if not viewer.can_view(compute_audience(row)):
        return False
    needs_sources = row.label.quoted_kinds and not viewer.can_view(GMS)
    if needs_sources and not viewer.can_view(row.serializable_value("shown_to")):
        for kind in row.label.quoted_kinds:
            uid = getattr(row, kind)
            sources = get_source_models()[kind]._base_manager.filter(campaign=row.campaign_id)
            if uid and not any(can_view_row(viewer, source) for source in sources.filter(uid=uid)):
                return False
    parent = getattr(row, row.label.parent) if row.label.parent else None
    return parent is None or can_view_row(viewer, parent)


def build_row_filter(
    viewer: Viewer,
    model: type[CampaignScopedModel],
    prefix: str = "",
    *,
    snapshot: Snapshot | None = None,
) -> Q:
    """Return the `Q` equivalent of `can_view_row`. `prefix` is the lookup that leads to `model`."""
    label = model.label
    if label.audience is PER_ROW:
        condition = viewer.build_visibility_filter(f"{prefix}audience")
    elif viewer.can_view(label.audience):
        condition = Q()
    else:
        return Q(**{f"{prefix}pk__in": ()})
    if parent_model := get_parent_model(model):
        parent_condition = build_row_filter(viewer, parent_model, f"{prefix}{label.parent}__")
        if parent_condition and model._meta.get_field(label.parent).null:
            parent_condition |= Q(**{f"{prefix}{label.parent}": None})
        condition &= parent_condition
    if label.quoted_kinds and not viewer.can_view(GMS):
        was_shown = viewer.build_visibility_filter(f"{prefix}shown_to")
        condition &= was_shown | _build_source_filter(viewer, label.quoted_kinds, prefix)
    if loaded_audiences := _load_audiences(snapshot, viewer, model):
        visible_pks = [pk for pk, audience in loaded_audiences.items() if viewer.can_view(audience)]
        condition &= ~Q(**{f"{prefix}pk__in": list(loaded_audiences)})
        condition |= Q(**{f"{prefix}pk__in": visible_pks})
    return condition


def _load_audiences(
    snapshot: Snapshot | None, viewer: Viewer, model: type[CampaignScopedModel]
) -> Mapping[int, str]:
    """Call the label's `audience_loader`, unless `viewer` is a GM, whom it never excludes."""
    if not model.label.audience_loader:
        return {}
    if snapshot is None:
        raise TypeError(f"The label of {model.__name__} requires the argument 'snapshot'.")
    return {} if viewer.can_view(GMS) else import_string(model.label.audience_loader)(snapshot)


def _build_source_filter(viewer: Viewer, source_kinds: tuple[str, ...], prefix: str) -> Q:
    condition = Q()
    for kind in source_kinds:
        model = get_source_models()[kind]
        visible_sources = model._base_manager.filter(
            build_row_filter(viewer, model),
            campaign=OuterRef(f"{prefix}campaign"),
            uid=OuterRef(f"{prefix}{kind}"),
        )
        condition &= Q(**{f"{prefix}{kind}": ""}) | Q(Exists(visible_sources))
    return condition


def iter_audiences[R: CampaignScopedModel](
    rows: QuerySet[R], key_field: str
) -> Iterator[tuple[Any, str]]:
    """Yield `key_field` and `compute_audience` of each of `rows`, reading no other column."""
    lookups, shared_audiences = [], []
    model: type[CampaignScopedModel] | None = rows.model
    prefix = ""
    while model:
        if model.label.audience is PER_ROW:
            lookups.append(f"{prefix}audience")
        else:
            shared_audiences.append(model.label.audience)
        prefix += f"{model.label.parent}__"
        model = get_parent_model(model)
    for key, *values in rows.values_list(key_field, *lookups):
        stored_audiences = [value for value in values if value is not None]
        yield key, intersect_audiences(*shared_audiences, *stored_audiences)


def redact_gm_fields(viewer: Viewer, row: CampaignScopedModel) -> None:
    """Unless `viewer` is a GM, reset the GM-only fields of `row`, in memory only."""
    if viewer.can_view(GMS):
        return
    for field in row._meta.fields:
        if field.name in row.label.gm_fields:
            setattr(row, field.name, field.get_default())


def get_parent_model(model: type[CampaignScopedModel]) -> type[CampaignScopedModel] | None:
    if not model.label.parent:
        return None
    parent_model: Any = model._meta.get_field(model.label.parent).related_model
    return parent_model  # type: ignore[no-any-return]


@cache
def get_source_models() -> Mapping[str, type[CampaignScopedModel]]:
    scoped_models = (model for model in apps.get_models() if issubclass(model, CampaignScopedModel))
    return {model.label.source_kind: model for model in scoped_models if model.label.source_kind}
