"""Constrained types shared by event params and export records. An import validates them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, TypedDict
from zoneinfo import available_timezones

from pydantic import AfterValidator, Field, GetPydanticSchema
from pydantic_core import core_schema

Uid = Annotated[str, Field(pattern=r"^[a-z0-9]{10}$")]
Wording = Annotated[str, Field(max_length=500)]
BoundedInt = Annotated[int, Field(ge=0, le=1_000_000)]
# Seconds since 1970, before the year 3000.
UnixTime = Annotated[int, Field(ge=0, lt=32_503_680_000)]


@cache
def get_time_zone_names() -> frozenset[str]:
    """Cached, because `available_timezones` reads every file of the time zone database."""
    return frozenset(available_timezones())


def _validate_time_zone_name(name: str) -> str:
    if name not in get_time_zone_names():
        raise ValueError("Expected the name of an IANA time zone.")
    return name


TimeZoneName = Annotated[str, AfterValidator(_validate_time_zone_name)]


@dataclass(frozen=True, slots=True)
class Quote:
    """Text copied from another object. `campaigns.visibility.quotes` resolves it per viewer."""

    text: str
    # Empty for text that a person typed.
    source_ref: str
    # The audience that keeps the text, whatever happens to its source.
    shown_to: str
    # Its position in a stored row, such as "params.dice.0.name". "recap.2" is a line of a text.
    path: str = ""

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: Any, handler: Any) -> Any:
        """A stored param holds only the text."""
        return handler.generate_schema(Wording)


class StoredQuote(TypedDict):
    """An item of a row's `quotes` column."""

    path: str
    source: str
    shown_to: str


def restrict_to_values(values: Iterable[str]) -> GetPydanticSchema:
    """Return `Annotated` metadata that validates a `str` like a `Literal` of `values`."""
    allowed_values = list(values)
    return GetPydanticSchema(lambda _source, _handler: core_schema.literal_schema(allowed_values))
