import pytest

from campaigns.commands import GM, register_command
from campaigns.components.registry import PANELS, register_dialog, register_page, register_panel
from campaigns.event_types import NoParams, register_event_type
from campaigns.images import register_image_reference
from campaigns.registry import DuplicateNameError, Registry
from realtime.ephemeral_events import register_ephemeral_event
from realtime.pubsub import subscribe_to_topic
from resolution.models import Scene
from sheets.extension_points import register_game_provider


def test_registry_keeps_first_value_when_name_is_duplicated():
    registry = Registry("Colour")
    registry.add_entry("red", 1)

    with pytest.raises(DuplicateNameError, match="Colour 'red' is already registered as 1"):
        registry.add_entry("red", 2)

    assert dict(registry) == {"red": 1}


REGISTER_BY_LABEL = {
    "Command": register_command("post.write", by=GM),
    "Dialog": register_dialog("shortcuts"),
    "Ephemeral event": register_ephemeral_event("typing"),
    "Event type": lambda _handler: register_event_type("bet.added", NoParams, "bet.html"),
    "Image reference": register_image_reference(Scene, "image__uid"),
    "Page": register_page("table"),
    "Panel": register_panel(*min(PANELS)),
    "Provider": register_game_provider,
    "Pub/sub topic": subscribe_to_topic("revision"),
}


@pytest.mark.parametrize("label", REGISTER_BY_LABEL)
def test_registration_raises_on_duplicate_name(label):
    with pytest.raises(DuplicateNameError, match=f"^{label} "):
        REGISTER_BY_LABEL[label](lambda: None)
