from campaigns.event_types import NameParams, register_event_type

PACK_IMPORTED = register_event_type("pack.imported", NameParams, "packs/events.html#imported")
PACK_UNDONE = register_event_type("pack.undone", NameParams, "packs/events.html#undone")
