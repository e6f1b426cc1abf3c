"""Field types of records. A reference to another record is validated when it is parsed."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Any

from django.utils.translation import gettext as _
from pydantic import AfterValidator, AwareDatetime, Field, GetCoreSchemaHandler, ValidationInfo
from pydantic_core import CoreSchema, core_schema

from campaigns.commands import CommandRejectedError
from campaigns.visibility import GMS, TABLE
from exports.format.validation_state import ValidationState
from rulesets import engine
from rulesets.selectors.prisms import CUSTOM_PRISM_PREFIX


@dataclass(frozen=True)
class UidReference:
    """Annotation for a field that holds the uid of a record in the earlier table `table`."""

    table: str

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        metadata = {"pydantic_js_updates": {"description": f"A uid in {self.table}.jsonl."}}
        return core_schema.with_info_after_validator_function(
            self._validate_uid, handler(source), metadata=metadata
        )

    def _validate_uid(self, uid: str | None, info: ValidationInfo) -> str | None:
        if uid is not None:
            _get_validation_state(info).require_uid(self.table, uid)
        return uid


# Marks a revision field. It is exported as its rank among the exported revisions, since gaps would
# reveal hidden changes.
REVISION_MARKER = object()


def validate_prism_code(code: str, validation_state: ValidationState) -> None:
    is_custom = (
        code.startswith(CUSTOM_PRISM_PREFIX)
        and code.removeprefix(CUSTOM_PRISM_PREFIX) in validation_state.uids["prisms"]
    )
    if not is_custom and code not in engine.PRISMS:
        message = _(
            "“%(code)s” is an unknown Worldview. Those known are %(codes)s and the file’s own."
        )
        raise CommandRejectedError(message % {"code": code[:40], "codes": ", ".join(engine.PRISMS)})


def _validate_optional_prism_code(code: str, info: ValidationInfo) -> str:
    if code:
        validate_prism_code(code, _get_validation_state(info))
    return code


def _validate_audience_seats(audience: str, info: ValidationInfo) -> str:
    if audience and audience != TABLE:
        _get_validation_state(info).require_audience_seats(audience)
    return audience


def _validate_audience_includes_gms(audience: str) -> str:
    if audience != TABLE and GMS not in audience.split():
        raise CommandRejectedError(_("Only an entry of the story can be kept from the GM."))
    return audience


def _get_validation_state(info: ValidationInfo) -> ValidationState:
    assert isinstance(info.context, ValidationState)
    return info.context


_SINGLE_LINE_PATTERN = r"^[^\r\n]*$"


# The id of a chapter or a truth, in a sheet or a scene.
PartId = Annotated[str, Field(pattern=r"^[a-z0-9]{1,16}$")]
OptionalPartId = Annotated[str, Field(pattern=r"^[a-z0-9]{0,16}$")]
Name = Annotated[str, Field(min_length=1, max_length=60, pattern=_SINGLE_LINE_PATTERN)]
Title = Annotated[str, Field(max_length=120, pattern=_SINGLE_LINE_PATTERN)]

LongText = Annotated[str, Field(max_length=200_000)]


RoundNumber = Annotated[int, Field(ge=1, le=10_000)]
DiceCount = Annotated[int, Field(ge=0, le=10_000)]
Revision = Annotated[int, Field(ge=0, le=1_000_000_000)]
Timestamp = Annotated[
    AwareDatetime, Field(ge=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(3000, 1, 1, tzinfo=UTC))
]

PrismCode = Annotated[str, AfterValidator(_validate_optional_prism_code)]
UnrestrictedAudience = Annotated[
    str, Field(pattern=r"^(@table|[@a-z0-9 ]*)$"), AfterValidator(_validate_audience_seats)
]
Audience = Annotated[UnrestrictedAudience, AfterValidator(_validate_audience_includes_gms)]

SeatUid = Annotated[str, UidReference("seats")]
SceneUid = Annotated[str, UidReference("scenes")]
SessionUid = Annotated[str, UidReference("sessions")]
HandoutUid = Annotated[str, UidReference("handouts")]
SceneTruthUid = Annotated[str, UidReference("scene_truths")]
CharacterUid = Annotated[str, UidReference("characters")]
ResolutionUid = Annotated[str, UidReference("resolutions")]
OptionalSeatUid = Annotated[str | None, UidReference("seats")]
OptionalSessionUid = Annotated[str | None, UidReference("sessions")]
OptionalImageUid = Annotated[str | None, UidReference("images")]
OptionalSceneUid = Annotated[str | None, UidReference("scenes")]
OptionalCharacterUid = Annotated[str | None, UidReference("characters")]
OptionalResolutionUid = Annotated[str | None, UidReference("resolutions")]
