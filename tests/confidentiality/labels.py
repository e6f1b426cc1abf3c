"""The model's audiences, and the readers that they contain.

A label is a set of terms, and a reader must be in every term. A term is a set of members: a reader,
`GMS`, `SEATS` or the players of a character.
"""

from dataclasses import dataclass

GMS = "@gm"
SEATS = "@seats"
TABLE = frozenset()


@dataclass(eq=False)
class Reader:
    """A seat, the public, Discord or the stream overlay."""

    name: str
    role: str = ""
    seat_client: object = None
    is_seated: bool = False
    discord_user_id: str = ""

    @property
    def uid(self):
        return self.seat_client.seat_uid

    @property
    def is_gm(self):
        return self.role == "gm"

    @property
    def can_play(self):
        return self.role in ("gm", "player")

    def is_in_label(self, label):
        return all(self._is_in_term(term) for term in label)

    def _is_in_term(self, term):
        if self in term:
            return True
        if not self.role:
            return False
        if SEATS in term or (GMS in term and self.is_gm):
            return True
        return any(
            isinstance(member, PlayersOf) and member.character.is_played_by(self) for member in term
        )


@dataclass(frozen=True)
class PlayersOf:
    """Whoever plays `character` when the label is evaluated."""

    character: object


PUBLIC = Reader("the public")
DISCORD = Reader("Discord")
OVERLAY = Reader("the overlay")


def build_label(*members):
    return frozenset([frozenset(members)])


def intersect_labels(*labels):
    return TABLE.union(*labels)


def widen_label(label, readers):
    return frozenset(term.union(readers) for term in label)


GM_ONLY = build_label(GMS)
SEATS_ONLY = build_label(SEATS)
NOBODY = build_label()
