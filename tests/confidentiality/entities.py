"""The kinds of object in a campaign, each with the label that the manual gives it."""

from dataclasses import dataclass, field

from tests.confidentiality.labels import (
    GM_ONLY,
    GMS,
    PUBLIC,
    TABLE,
    PlayersOf,
    build_label,
    intersect_labels,
    widen_label,
)
from tests.confidentiality.markers import Entity, Request, build_dialog_request

define_entity = dataclass(eq=False, kw_only=True, repr=False)

# The secrecy of a sheet's chapters and entries.
FOR_TABLE, FOR_PLAYERS, FOR_GMS = range(3)


@define_entity
class Scene(Entity):
    """`audience` is whom it is intended for, even while it is prepared."""

    is_prepared: bool = True
    was_opened: bool = False
    # Whether a post or a roll may have quoted its title.
    has_play: bool = False
    notes: Entity | None = None

    def get_label(self):
        return GM_ONLY if self.is_prepared else self.audience

    def get_home(self):
        return Request("scene", (self.uid,))


@define_entity
class SceneTruth(Entity):
    """A truth of the scene `parent` or, without one, of the world."""

    is_frame_factor: bool = False
    # Whether it was revealed in play, so that a copy of the scene hides it again.
    was_revealed: bool = False
    # The labels under which a consequence announced it. Revealing it brings that entry back.
    announced_labels: set = field(default_factory=set)

    def reveal_truth(self):
        if self.audience != TABLE and self.parent and not self.parent.is_prepared:
            is_announced = not self.announced_labels.isdisjoint([TABLE, self.parent.get_label()])
            self.was_revealed = self.was_revealed or not is_announced
        self.audience = TABLE

    def get_home(self):
        if self.parent:
            return self.parent.get_home()
        return Request("search", query={"q": self.list_markers("wording")[0].text[:-1]})


@define_entity
class Handout(Entity):
    def get_home(self):
        return build_dialog_request("handout", handout=self.uid)


@define_entity
class CastMember(Entity):
    """It contains the name of `character`."""

    character: Character
    has_shown_sheet: bool = False

    def get_home(self):
        return self.parent.get_home()


@define_entity
class Character(Entity):
    players: tuple = ()
    is_shared: bool = False
    is_hidden: bool = False
    parts_by_id: dict = field(default_factory=dict)
    # By version uid: the secrecy in that version of each part's id, and of each marker.
    secrecies_by_version: dict = field(default_factory=dict)

    def is_played_by(self, seat):
        return seat in self.players or (self.is_shared and seat.can_play)

    def is_controlled_by(self, seat):
        return seat.is_gm or (seat.can_play and self.is_played_by(seat))

    def get_label(self):
        if not self.is_hidden:
            return TABLE
        return build_label(GMS, *self.players, *([PlayersOf(self)] if self.is_shared else []))

    def get_home(self):
        return Request("sheet", (self.uid,))

    def is_required_for(self, reader):
        # The manual does not say what a demoted player, or a sharer of a hidden character, reads.
        is_named_player = reader.can_play and reader in self.players
        return not self.is_hidden or reader.is_gm or is_named_player

    def list_parts(self):
        return [part for part in self.parts_by_id.values() if not part.is_removed]

    def set_hidden(self, is_hidden):
        if self.is_hidden and not is_hidden:
            self.release_restored_sheet()
        self.is_hidden = is_hidden

    def release_restored_sheet(self):
        for entity in (self, *self.list_parts()):
            entity.release_restored_texts()


@define_entity
class SheetPart(Entity):
    """A chapter, or an entry of `chapter`, on the sheet of the character `parent`."""

    secrecy: int
    chapter: SheetPart | None = None
    is_truth: bool = False

    def get_label(self):
        audiences = (TABLE, build_label(GMS, PlayersOf(self.parent)), GM_ONLY)
        return intersect_labels(audiences[self.secrecy], self.parent.get_label())

    def get_home(self):
        return self.parent.get_home()

    def is_required_for(self, reader):
        if self.secrecy and not reader.can_play:
            return False
        if self.chapter is None and reader is PUBLIC:
            # A published sheet omits a chapter that would be empty.
            entries = [part for part in self.parent.list_parts() if part.chapter is self]
            return any(entry.is_required_for(reader) for entry in entries)
        return super().is_required_for(reader) and self.parent.is_required_for(reader)


@define_entity
class Resolution(Entity):
    """`audience` is `GM_ONLY` while prepared, `TABLE` while open, and then frozen."""

    state: str = "prepared"
    # "betting", "rolling" or "decided".
    phase: str = "betting"
    # The label under which its quotes were last shown.
    shown_label: frozenset = GM_ONLY
    # The quoted markers that its rolls store.
    cancelled_bets: list = field(default_factory=list)
    rolled_quotes: list = field(default_factory=list)
    # The GM's table after the last roll command, which offers the next ones.
    table_html: str = ""
    previous: Entity | None = None

    def get_home(self):
        if self.state in ("dropped", "discarded"):
            return None
        if self.state == "settled":
            return Request("chronicle_resolution", (self.uid,))
        scene_uid = self.parent.uid if self.parent else ""
        return Request("table", query={"scene": scene_uid, "resolution": self.uid})

    def list_guarded_requests(self):
        dialog = build_dialog_request("odds", resolution=self.uid)
        return [*super().list_guarded_requests(), dialog]


@define_entity
class ResolutionPart(Entity):
    """It has texts of its own, and `quotes` of other objects' markers."""

    quotes: list = field(default_factory=list)

    def get_home(self):
        return self.parent.get_home()


@define_entity
class Bet(ResolutionPart):
    author: object
    source: Entity | None = None
    seated_when_reworded: tuple = ()

    def is_required_for(self, reader):
        # A reworded Bet still quotes its truth, so a later seat needs access to that truth.
        if self.source and reader not in self.seated_when_reworded:
            return super().is_required_for(reader) and self.source.is_required_for(reader)
        return super().is_required_for(reader)

    def list_guarded_requests(self):
        dialog = build_dialog_request("bet", resolution=self.parent.uid, bet=self.uid)
        return [dialog, *self.parent.list_guarded_requests()]


@define_entity
class Contribution(ResolutionPart):
    character: Character | None = None
    has_retained_bet: bool = False

    def is_required_for(self, reader):
        # An empty contribution is listed only before the roll, for those who can set it up.
        is_empty = not self.has_retained_bet and not self.list_markers("intention")
        can_set_up = reader.is_gm and self.parent.phase == "betting"
        return super().is_required_for(reader) and (can_set_up or not is_empty)

    def list_guarded_requests(self):
        params = {"resolution": self.parent.uid, "contribution": self.uid}
        dialog = build_dialog_request("contribution", **params)
        return [dialog, *self.parent.list_guarded_requests()]

    def get_home(self):
        # The chronicle does not show a contribution's intention.
        return None if self.parent.state == "settled" else super().get_home()


@define_entity
class Proposal(Entity):
    """A consequence in the resolution `parent`, which would change `target`: a sheet or a part."""

    character: Character
    target: Entity
    change: str

    def get_label(self):
        return intersect_labels(super().get_label(), self.target.get_label())


@define_entity
class Session(Entity):
    is_ended: bool = False
    backstage: Entity | None = None

    def get_home(self):
        return Request("chronicle_session", (self.uid,)) if self.is_ended else None


@define_entity
class Post(Entity):
    """`audience` is fixed. Only `witnesses` keep the post without access to `source`."""

    author: object
    source: Entity | None = None
    witnesses: tuple = ()
    is_whisper: bool = False
    is_attempt: bool = False
    session: Session | None = None

    def get_label(self):
        if self.source is None:
            return self.audience
        return intersect_labels(self.audience, widen_label(self.source.get_label(), self.witnesses))

    def get_home(self):
        return Request("chronicle_entry", (self.uid,)) if self.uid else None

    def get_publication(self):
        return self.session or self


@define_entity
class Correction(Entity):
    def get_home(self):
        return self.parent.get_home()

    def get_publication(self):
        return self.parent.get_publication()

    def is_required_for(self, reader):
        return super().is_required_for(reader) and not self.parent.is_removed


@define_entity
class Page(Entity):
    author: object
    # By version uid: the markers of its title and of its text.
    markers_by_version: dict = field(default_factory=dict)
    comment_markers_by_version: dict = field(default_factory=dict)
    comment: PageDetail | None = None
    # Its folder, tag and alias.
    metadata: PageDetail | None = None

    def get_label(self):
        if self.is_removed:
            return intersect_labels(self.audience, build_label(GMS, self.author))
        return self.audience

    def get_home(self):
        return Request("journal_page", (self.uid,))

    def get_publication(self):
        return self


@define_entity
class PageDetail(Entity):
    """A part of the page `parent` that is never published."""

    def get_home(self):
        return self.parent.get_home()

    def is_required_for(self, reader):
        return super().is_required_for(reader) and not self.parent.is_removed


@define_entity
class MapPage(Entity):
    """A page that no other rule edits, so that it keeps its image."""

    @property
    def image_uid(self):
        return self.list_markers("image")[0].text

    def get_home(self):
        return Request("journal_map", (self.uid, self.image_uid))


@define_entity
class Pin(Entity):
    target: Entity

    def get_label(self):
        return intersect_labels(self.parent.get_label(), self.target.get_label())

    def get_home(self):
        return self.parent.get_home()

    def is_required_for(self, reader):
        return not self.target.is_removed and super().is_required_for(reader)


@define_entity
class WorldDate(Entity):
    def get_home(self):
        return Request("timeline")

    def get_publication(self):
        return self.parent

    def is_required_for(self, reader):
        return not self.parent.is_removed and super().is_required_for(reader)


@define_entity
class Prism(Entity):
    def get_home(self):
        return Request("prisms")

    def is_required_for(self, reader):
        return reader.is_gm and not self.is_removed


@define_entity
class RandomTable(Entity):
    def get_home(self):
        return Request("random_tables")


@define_entity
class DiceResult(Post):
    """The result of dice notation, a random table or the oracle. It is never published."""

    is_secret: bool = False

    def get_publication(self):
        return


@define_entity
class SafetyLimit(Entity):
    limit: str

    def get_home(self):
        return build_dialog_request("limits")


PUBLICATION_KINDS = {Session: "session", Character: "sheet", Page: "page"}
