"""Options for the stored form of the engine's values."""

from operator import not_

from pydantic import Field

OMIT_IF_EMPTY = Field(exclude_if=not_)
"""`Annotated` metadata for an optional field, so that values stored without it stay unchanged."""
