"""The base of every response. A resource lists its fields, so a selector's new one is not sent."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict

# The mask of a quote is a lazy string.
Text = Annotated[str, BeforeValidator(str)]
# Selectors use an empty string for a missing reference.
OptionalUid = Annotated[str | None, BeforeValidator(lambda uid: uid or None)]


class Resource(BaseModel):
    model_config = ConfigDict(from_attributes=True, use_attribute_docstrings=True)


class Listing[Item](Resource):
    items: list[Item]
    next_cursor: str | None
    """The `cursor` of the next page; null on the last."""

    @classmethod
    def model_parametrized_name(cls, params: tuple[Any, ...]) -> str:
        return f"{params[0].__name__}Listing"


def copy_fields[R: Resource](resource_class: type[R], source: object, /, **values: object) -> R:
    """Build a resource from `values`, and from the attributes of `source` for its other fields."""
    names = resource_class.model_fields.keys() - values.keys()
    return resource_class.model_validate({name: getattr(source, name) for name in names} | values)
