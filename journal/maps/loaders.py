from collections.abc import Mapping
from typing import NamedTuple

from campaigns.cache import Snapshot, cache_by_revision
from journal.models import MapPin


class StoredPin(NamedTuple):
    uid: str
    image_uid: str
    target_uid: str
    x: int
    y: int


@cache_by_revision
def get_pins_by_page(snapshot: Snapshot) -> Mapping[str, list[StoredPin]]:
    """Return every pin of the campaign, oldest first, by page uid."""
    pins = MapPin.objects.filter(campaign=snapshot.pk).order_by("pk")
    pins_by_page: dict[str, list[StoredPin]] = {}
    for page_uid, *values in pins.values_list("page__uid", "uid", "image__uid", "target", "x", "y"):
        pins_by_page.setdefault(page_uid, []).append(StoredPin._make(values))
    return pins_by_page
