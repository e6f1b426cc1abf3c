"""References to the objects that other content announces or quotes, and their current audiences.

A reference is "<kind>:<key>". For a row, that is its label's `source_kind` and its uid.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.labels import GMS
from campaigns.models import CampaignScopedModel, Event
from campaigns.registry import Registry
from campaigns.visibility.policy import get_parent_model, get_source_models, iter_audiences

type AudienceLoader = Callable[[Snapshot, Collection[str]], Iterable[tuple[str, str]]]

# A source that an export omits. Its key is its last audience.
DELETED_SOURCE_KIND = "deleted"

_audience_loaders = Registry[str, AudienceLoader]("Source kind")


def register_source_kind(kind: str) -> Callable[[AudienceLoader], AudienceLoader]:
    """Declare a source that is not a row: `loader(snapshot, keys)` yields (key, audience)."""
    return _audience_loaders.build_decorator(kind)


@register_source_kind(DELETED_SOURCE_KIND)
def _load_last_audiences(_snapshot: Snapshot, keys: Collection[str]) -> Iterable[tuple[str, str]]:
    return zip(keys, keys, strict=True)


@register_source_kind("event")
def _load_event_audiences(snapshot: Snapshot, keys: Collection[str]) -> Iterable[tuple[str, str]]:
    """A drafted recap line quotes its event. No event announces one, so its label has no kind."""
    return iter_audiences(Event.objects.filter(campaign=snapshot.pk, uid__in=keys), "uid")


def build_source_ref(model: type[CampaignScopedModel], uid: str) -> str:
    if not model.label.source_kind:
        raise TypeError(f"The label of {model.__name__} has no source_kind.")
    return f"{model.label.source_kind}:{uid}"


def parse_source_ref(source_ref: str) -> tuple[str, str]:
    """Return the kind and the key."""
    kind, _separator, key = source_ref.partition(":")
    return kind, key


@cache_by_revision
def get_source_audiences(snapshot: Snapshot, source_refs: frozenset[str]) -> Mapping[str, str]:
    """Return the current effective audience of each of `source_refs`, in one query per kind.

    A soft-deleted source keeps its label. One that no longer exists is restricted to GMs.
    """
    keys_by_kind = defaultdict(list)
    for kind, key in map(parse_source_ref, source_refs):
        keys_by_kind[kind].append(key)
    audiences = dict.fromkeys(source_refs, GMS)
    for kind, keys in keys_by_kind.items():
        for key, audience in _load_audiences(snapshot, kind, keys):
            audiences[f"{kind}:{key}"] = audience
    return audiences


def get_source_audience(snapshot: Snapshot, source_ref: str) -> str:
    return get_source_audiences(snapshot, frozenset([source_ref]))[source_ref]


def list_dependent_source_refs(
    snapshot: Snapshot, model: type[CampaignScopedModel], uid: str
) -> list[str]:
    """Return the references to the row and to the sources whose parent it is."""
    source_refs = [build_source_ref(model, uid)]
    for child_model in get_source_models().values():
        if get_parent_model(child_model) is model:
            parent = child_model.label.parent
            lookups = {f"{parent}__campaign": snapshot.pk, f"{parent}__uid": uid}
            child_uids = child_model._base_manager.filter(**lookups).values_list("uid", flat=True)
            source_refs += [build_source_ref(child_model, child_uid) for child_uid in child_uids]
    return source_refs


def _load_audiences(snapshot: Snapshot, kind: str, keys: list[str]) -> Iterable[tuple[str, str]]:
    if model := get_source_models().get(kind):
        return iter_audiences(model._base_manager.filter(campaign=snapshot.pk, uid__in=keys), "uid")
    return _audience_loaders[kind](snapshot, keys)
