"""Audiences, and the label by which a model declares who can view its rows."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.db import models

# An audience is a space-separated list of these constants and of seat uids.
TABLE = "@table"
GMS = "@gm"
NOBODY = ""
# As a `Label.audience`: each row stores its own, in the field `audience`.
PER_ROW = None


def build_audience(*members: str) -> str:
    """Return the audience of `members`, each a seat uid or `GMS`."""
    return " ".join(sorted(set(members)))


def intersect_audiences(*audiences: str) -> str:
    """Return the audience whose members are in all of `audiences`."""
    member_sets = [set(audience.split()) for audience in audiences if audience != TABLE]
    return build_audience(*set.intersection(*member_sets)) if member_sets else TABLE


def includes_audience(audience: str, other: str) -> bool:
    """Return whether every member of `other` is in `audience`."""
    return audience == TABLE or set(other.split()) <= set(audience.split())


@dataclass(frozen=True, kw_only=True)
class Label:
    """A row's effective audience is the intersection of `audience` and its parent's."""

    # `PER_ROW`, or the audience that all rows share.
    audience: str | None
    # The foreign key to the parent. If it is null, the row has no parent.
    parent: str = ""
    # The fields that only GMs can view.
    gm_fields: tuple[str, ...] = ()
    # Set if rows can be announced or quoted: see `campaigns.visibility.sources`.
    source_kind: str = ""
    # Source kinds, each also a field that holds a uid or is empty. The whole row quotes those
    # sources: a viewer outside its field `shown_to` needs access to them now.
    quoted_kinds: tuple[str, ...] = ()
    # For audiences that SQL cannot express: the dotted path of `loader(snapshot)`, which maps the
    # pk of each such row to its effective audience. That must include the GMs.
    audience_loader: str = ""


if TYPE_CHECKING:
    _TextField = models.TextField[str, str]
else:
    _TextField = models.TextField


class AudienceField(_TextField):
    """Has no default, where a `TextField` would silently default to an empty string."""

    def get_default(self) -> Any:
        raise TypeError(f"{self.model.__name__}() requires the argument {self.name!r}.")

    def deconstruct(self) -> tuple[str, str, Any, Any]:
        """Migrations see a plain `TextField`, because the column is the same."""
        name, _path, args, kwargs = super().deconstruct()
        return name, "django.db.models.TextField", args, kwargs
