"""The model of one campaign: its seats, objects and markers, and who may read each marker."""

from collections import defaultdict

from tests.confidentiality.entities import (
    Bet,
    CastMember,
    Contribution,
    Resolution,
    Scene,
)
from tests.confidentiality.labels import DISCORD, OVERLAY, PUBLIC
from tests.confidentiality.markers import MARKER_PATTERN, MARKER_PREFIX, Marker


class Model:
    def __init__(self):
        self.seats = []
        self.markers_by_text = {}
        self.marked_uids = []
        self.entities_by_class = defaultdict(list)
        self.published_entities = []
        self.is_link_open = False
        # Empty while the overlay has no link.
        self.overlay_token = ""
        self.is_finished = False
        self.is_deleted = False

    def create_marker(self, origin):
        text = f"{MARKER_PREFIX}{len(self.markers_by_text):04}x"
        self.markers_by_text[text] = Marker(text, origin)
        return self.markers_by_text[text]

    def create_image_marker(self, image_uid, origin):
        self.markers_by_text[image_uid] = Marker(image_uid, origin, is_image=True)
        return self.markers_by_text[image_uid]

    def create_uid_marker(self, uid, origin):
        """Mark an object that has no text of its own."""
        self.markers_by_text[uid] = Marker(uid, origin)
        self.marked_uids.append(uid)
        return self.markers_by_text[uid]

    def find_markers(self, text):
        # Search results highlight the matched prefix, which splits a marker.
        matches = MARKER_PATTERN.findall(text.replace("</mark>", ""))
        matches += [uid for uid in self.marked_uids if uid in text]
        return [self.markers_by_text[match] for match in dict.fromkeys(matches)]

    def add_entity(self, entity):
        self.entities_by_class[type(entity)].append(entity)
        return entity

    def list_entities(self, entity_class, **attributes):
        """Return the entities that have `attributes`: by default, those that are not removed."""
        attributes = {"is_removed": False, **attributes}
        return [
            entity
            for entity in self.entities_by_class[entity_class]
            if all(getattr(entity, name) == value for name, value in attributes.items())
        ]

    def list_all_entities(self):
        return [entity for group in self.entities_by_class.values() for entity in group]

    def list_seats(self, label=()):
        return [seat for seat in self.seats if seat.is_seated and seat.is_in_label(label)]

    def has_access(self, reader):
        if self.is_deleted:
            return False
        if reader is PUBLIC:
            return self.is_link_open
        if reader is OVERLAY:
            return bool(self.overlay_token)
        return reader is DISCORD or reader.is_seated

    def is_allowed(self, marker, reader):
        if not self.has_access(reader):
            return marker.is_campaign_name and reader in self.seats
        if reader is OVERLAY and self._is_allowed_to_whole_table(marker):
            return True
        return reader in marker.keepers or any(
            occurrence.is_readable_by(reader) and self._is_granted(occurrence.entity, reader)
            for occurrence in marker.occurrences
        )

    def list_required_markers(self, entity, reader):
        if not self.has_access(reader) or not entity.is_required_for(reader):
            return []
        return [each.marker for each in entity.list_occurrences() if not each.is_historical]

    def finish_step(self):
        """Record what the state after a step has shown to whom."""
        for member in self.list_entities(CastMember):
            member.set_markers("name", member.character.list_markers("name"))
        for resolution in self.entities_by_class[Resolution]:
            self._show_resolution(resolution)
        for scene in self.list_entities(Scene, has_play=True):
            for marker in scene.list_markers("title"):
                marker.show_quote()
        for entity in self.list_all_entities():
            label = entity.get_label()
            for occurrence in entity.list_occurrences():
                if not occurrence.is_historical:
                    occurrence.past_labels.add(label)
        seats = self.list_seats()
        for marker in self.markers_by_text.values():
            marker.quote_labels.update(
                entity.get_label() for entity in marker.quoting_entities if not entity.is_removed
            )
            if marker.is_quoted:
                new_seats = [seat for seat in seats if seat not in marker.keepers]
                marker.keepers.update(seat for seat in new_seats if self.is_allowed(marker, seat))

    def _is_allowed_to_whole_table(self, marker):
        """Only a quote can reach the overlay without being public."""
        non_gm_seats = [seat for seat in self.list_seats() if not seat.is_gm]
        if not marker.is_quoted or not non_gm_seats:
            return False
        return all(self.is_allowed(marker, seat) for seat in non_gm_seats)

    def _is_granted(self, entity, reader):
        publication = entity.get_publication() if reader is PUBLIC else None
        return publication is None or publication in self.published_entities

    def _show_resolution(self, resolution):
        """Show the quotes of an open resolution to the seats that it has just gained."""
        label = resolution.get_label()
        if resolution.state == "open" and label != resolution.shown_label:
            new_seats = set(self.list_seats(label)) - set(self.list_seats(resolution.shown_label))
            parts = [
                *self.list_entities(Bet, parent=resolution),
                *self.list_entities(Contribution, parent=resolution),
            ]
            for quotes in (resolution.rolled_quotes, *(part.quotes for part in parts)):
                for marker in quotes:
                    marker.show_quote(new_seats)
                    # A seat that has left since then gets the same when it is restored.
                    earlier_seats = marker.seated_when_quoted
                    marker.show_quote(seat for seat in earlier_seats if seat.is_in_label(label))
        resolution.shown_label = label
