"""Markers, and the labelled objects that contain them."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.confidentiality.labels import TABLE, intersect_labels

# No uid contains a 0, so none matches by chance.
MARKER_PREFIX = "zq0"
MARKER_PATTERN = re.compile(rf"{MARKER_PREFIX}\d{{4}}x")


class Request(NamedTuple):
    """A GET of the URL named `name` or, if `data` is given, a POST."""

    name: str
    args: tuple = ()
    query: dict | None = None
    data: dict | None = None
    headers: dict | None = None


def build_dialog_request(name, **query):
    return Request("dialog", (name,), query)


@dataclass(eq=False)
class Marker:
    """A unique text, or the uid of an image."""

    text: str
    origin: str
    is_image: bool = False
    # A former member is told which campaign they have left, or which was deleted.
    is_campaign_name: bool = False
    occurrences: list = field(default_factory=list)
    is_quoted: bool = False
    # The seats that keep a quote of it, whatever happens to its source.
    keepers: set = field(default_factory=set)
    # The seats that were in the campaign when a resolution quoted it.
    seated_when_quoted: set = field(default_factory=set)
    # The objects that quote it with a source reference, and each label that they have had since.
    quoting_entities: set = field(default_factory=set)
    quote_labels: set = field(default_factory=set)

    def __str__(self):
        return self.text

    def show_quote(self, seats=()):
        self.is_quoted = True
        self.keepers.update(seats)

    def add_quote(self, entity, seats=()):
        """Record that `entity` quotes this marker, and has shown it to `seats`."""
        self.quoting_entities.add(entity)
        self.quote_labels.add(entity.get_label())
        self.show_quote(seats)


@dataclass(eq=False)
class Occurrence:
    """A marker in one object. A copied marker has several."""

    marker: Marker
    entity: Entity
    # If true, it was replaced or merely restored, so it needs an earlier label or that of a quote.
    is_historical: bool = False
    past_labels: set = field(default_factory=set)

    def is_readable_by(self, reader):
        if not reader.is_in_label(self.entity.get_label()):
            return False
        if not self.is_historical:
            return True
        return any(map(reader.is_in_label, self.past_labels | self.marker.quote_labels))


@dataclass(eq=False, kw_only=True, repr=False)
class Entity:
    """An object with user content. Its label is its own audience intersected with its parent's."""

    uid: str = ""
    audience: frozenset = TABLE
    parent: Entity | None = None
    home: Request | None = None
    # A removed object keeps its last label, and is no longer required anywhere.
    is_removed: bool = False
    occurrences_by_field: dict = field(default_factory=dict)

    def get_label(self):
        if self.parent is None:
            return self.audience
        return intersect_labels(self.audience, self.parent.get_label())

    def get_home(self):
        """Return the request whose response must contain this object's current markers."""
        return self.home

    def list_guarded_requests(self):
        """Return requests that name this object, to send for a viewer who cannot read it."""
        home = self.get_home()
        return [home] if home else []

    def get_publication(self):
        """Return the item that must be published for the public to read this object, if any."""
        return

    def is_required_for(self, reader):
        return not self.is_removed and reader.is_in_label(self.get_label())

    def list_markers(self, field_name):
        return [occurrence.marker for occurrence in self.occurrences_by_field.get(field_name, ())]

    def list_occurrences(self):
        return [each for group in self.occurrences_by_field.values() for each in group]

    def set_markers(self, field_name, markers, *, is_restored=False):
        """Replace the field's markers. Restoring a marker gives it no new reader."""
        previous = {each.marker: each for each in self.occurrences_by_field.get(field_name, ())}
        current = []
        for marker in markers:
            occurrence = previous.pop(marker, None)
            if occurrence is None:
                occurrence = self._get_or_create_occurrence(marker)
                occurrence.is_historical = is_restored and bool(occurrence.past_labels)
            current.append(occurrence)
        for occurrence in previous.values():
            occurrence.is_historical = True
        self.occurrences_by_field[field_name] = current

    def set_texts(self, **markers_by_field):
        for field_name, marker in markers_by_field.items():
            self.set_markers(field_name, [marker])
        return self

    def copy_texts(self, original):
        for field_name in original.occurrences_by_field:
            self.set_markers(field_name, original.list_markers(field_name))
        return self

    def release_restored_texts(self):
        """Let restored markers follow the label again, since the user has chosen their readers."""
        for occurrence in self.list_occurrences():
            occurrence.is_historical = False

    def _get_or_create_occurrence(self, marker):
        for occurrence in marker.occurrences:
            if occurrence.entity is self:
                return occurrence
        marker.occurrences.append(Occurrence(marker, self))
        return marker.occurrences[-1]
