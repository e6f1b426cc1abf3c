"""Who is looking, and whether they belong to an audience."""

import operator
from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import NamedTuple, Protocol

from django.db.models import Q

from campaigns.choices import Role
from campaigns.labels import GMS, TABLE


class HasAudience(Protocol):
    @property
    def audience(self) -> str: ...


class Viewer(NamedTuple):
    """A seat, a GM impersonating a player's seat, the public, or the whole table."""

    seat_uid: str
    role: str
    # The GM's own seat while they impersonate `seat_uid`; otherwise empty.
    impersonator_seat_uid: str = ""
    # If true, it views the public's rows, and reads the quotes that every seat can read.
    is_whole_table: bool = False

    @property
    def is_gm(self) -> bool:
        return self.role == Role.GM

    @property
    def can_play(self) -> bool:
        return self.role in (Role.GM, Role.PLAYER)

    @property
    def own_seat_uid(self) -> str:
        """The seat that the user holds, even during impersonation."""
        return self.impersonator_seat_uid or self.seat_uid

    def can_view(self, audience: str) -> bool:
        return audience == TABLE or _is_member(self, audience)

    def filter_visible[T: HasAudience](self, values: Iterable[T]) -> tuple[T, ...]:
        return tuple(value for value in values if self.can_view(value.audience))

    def build_visibility_filter(self, field: str = "audience") -> Q:
        """Return the `Q` equivalent of `can_view` for the audience stored in `field`."""
        conditions = []
        for memberships in self._list_membership_sets():
            alternatives = [Q(**{f"{field}__contains": member}) for member in sorted(memberships)]
            conditions.append(reduce(operator.or_, alternatives))
        return reduce(operator.and_, conditions)

    def _list_membership_sets(self) -> list[set[str]]:
        own_memberships = {TABLE, self.seat_uid or TABLE, GMS if self.is_gm else TABLE}
        if not self.impersonator_seat_uid:
            return [own_memberships]
        # Impersonation must not expose whispers whose audience excludes the GM.
        return [own_memberships, {TABLE, GMS, self.impersonator_seat_uid}]


# Each refresh asks this for every quote of the page. An audience has at most one uid for each seat.
@lru_cache(maxsize=1024)
def _is_member(viewer: Viewer, audience: str) -> bool:
    members = audience.split()
    return all(not each.isdisjoint(members) for each in viewer._list_membership_sets())


PUBLIC = Viewer(seat_uid="", role=Role.SPECTATOR)
WHOLE_TABLE = PUBLIC._replace(is_whole_table=True)
