"""Event records. Their kinds and params derive from the event type declarations."""

from collections import defaultdict
from functools import reduce
from operator import or_
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    NotRequired,
    TypedDict,
    get_args,
    get_origin,
    get_type_hints,
)

from django.utils.translation import gettext as _
from pydantic import ConfigDict, Field

from campaigns.commands import CommandRejectedError
from campaigns.discovery import import_app_modules
from campaigns.event_types import EVENT_TYPES, EventType
from campaigns.models import Event
from campaigns.value_types import Quote, Wording
from campaigns.visibility.sources import parse_source_ref
from chat.models import PostImage
from exports.format.field_types import (
    REVISION_MARKER,
    LongText,
    OptionalCharacterUid,
    OptionalResolutionUid,
    OptionalSceneUid,
    OptionalSeatUid,
    OptionalSessionUid,
    Revision,
    Timestamp,
    UidReference,
    UnrestrictedAudience,
)
from exports.format.quotes import QuotingRecord
from exports.format.record import RecordWithUid
from exports.format.validation_state import ValidationState

# The schema is built at import time, which can precede `CampaignsConfig.ready`.
import_app_modules("events")

TABLE_BY_SOURCE_KIND = {
    "cast": "cast",
    "character": "characters",
    "handout": "handouts",
    "resolution": "resolutions",
    "scene": "scenes",
    "scene_truth": "scene_truths",
}
_PARENT_PATTERN = rf"^(({'|'.join(TABLE_BY_SOURCE_KIND)}):[a-z0-9]{{10}})?$"


def _list_required_params(event_type: EventType[...]) -> list[str]:
    hints = get_type_hints(event_type.params_schema, include_extras=True)
    return [key for key, hint in hints.items() if get_origin(hint) is not NotRequired]


def _merge_param_types() -> dict[str, Any]:
    """Map each declared param to the union of its types. Any kind may have any param."""
    types_by_key = defaultdict(list)
    for event_type in EVENT_TYPES.values():
        for key, hint in get_type_hints(event_type.params_schema, include_extras=True).items():
            param_type = get_args(hint)[0] if get_origin(hint) is NotRequired else hint
            types_by_key[key].append(Wording if param_type is Quote else param_type)
    # Sorted, so that the schema does not depend on import order.
    return {key: reduce(or_, sorted(types_by_key[key], key=repr)) for key in sorted(types_by_key)}


REQUIRED_PARAMS_BY_KIND = {
    kind: _list_required_params(EVENT_TYPES[kind]) for kind in sorted(EVENT_TYPES)
}
SUBJECT_FIELD_BY_KIND = {
    kind: event_type.subject_field
    for kind, event_type in EVENT_TYPES.items()
    if event_type.subject_field
}

if TYPE_CHECKING:
    EventParams = dict[str, object]
else:
    EventParams = TypedDict("EventParams", _merge_param_types(), total=False)
    EventParams.__doc__ = "Values copied into the event when it was created."


def _add_kinds_to_schema(schema: dict[str, Any]) -> None:
    schema["properties"]["kind"]["enum"] = list(REQUIRED_PARAMS_BY_KIND)
    schema["x-required-params"] = {
        kind: " ".join(keys) for kind, keys in REQUIRED_PARAMS_BY_KIND.items()
    }


class EventRecord(QuotingRecord):
    """One log entry: a post or a game event. Ordered oldest first."""

    model_config = ConfigDict(json_schema_extra=_add_kinds_to_schema)

    table = "events"
    orm_model = Event
    excluded_fields = {"command": "an idempotency key", "touched": "used only for live updates"}

    kind: str
    seat: OptionalSeatUid
    session: OptionalSessionUid
    audience: Annotated[UnrestrictedAudience, Field(min_length=1)]
    parent: Annotated[str, Field(pattern=_PARENT_PATTERN)]
    """What this entry announces, if anything: a kind, a colon and a uid."""
    logged_audience: UnrestrictedAudience
    """With a `parent`, `audience` is the intersection of this and the parent's audience."""
    shown_to: UnrestrictedAudience
    """The seats that keep this entry if its scene or resolution is hidden."""
    scene: OptionalSceneUid
    resolution: OptionalResolutionUid
    character: OptionalCharacterUid
    text: LongText
    params: EventParams
    created_at: Timestamp
    edited_at: Timestamp | None
    revision: Annotated[Revision, REVISION_MARKER]

    def build_column_values(self) -> dict[str, Any]:
        return super().build_column_values() | {"touched": self.revision}

    def validate_integrity(self, validation_state: ValidationState) -> None:
        if self.kind not in REQUIRED_PARAMS_BY_KIND:
            raise CommandRejectedError(
                _("“%(kind)s” is an unknown kind of entry.") % {"kind": self.kind[:40]}
            )
        if self.parent:
            source_kind, uid = parse_source_ref(self.parent)
            validation_state.require_uid(TABLE_BY_SOURCE_KIND[source_kind], uid)
        missing_keys = [
            f"params.{key}" for key in REQUIRED_PARAMS_BY_KIND[self.kind] if key not in self.params
        ]
        subject_field = SUBJECT_FIELD_BY_KIND.get(self.kind)
        if subject_field and not getattr(self, subject_field):
            missing_keys.append(subject_field)
        if missing_keys:
            raise CommandRejectedError(_("“%(key)s” is missing.") % {"key": missing_keys[0]})


class PostImageRecord(RecordWithUid):
    """An image embedded in a post, visible to that post's audience."""

    table = "post_images"
    orm_model = PostImage
    first_format_version = 2

    event: Annotated[str, UidReference("events")]
    image: Annotated[str, UidReference("images")]
