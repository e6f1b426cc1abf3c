import pytest

from campaigns.label_upgrade import LabelUpgrade
from campaigns.visibility import GMS, TABLE

LIMITED = "@gm aaaaaaaaaa"


@pytest.mark.parametrize(
    ("state", "scene", "event_kind", "expected"),
    [
        ("settled", "s", "resolution.settled", LIMITED),
        ("settled", "s", "roll.quick", LIMITED),
        ("dropped", "s", "resolution.dropped", LIMITED),
        ("settled", "s", "bet.added", GMS),
        ("settled", None, "bet.added", TABLE),
        ("open", "s", "resolution.settled", TABLE),
        ("prepared", None, "bet.added", GMS),
        ("discarded", None, "bet.added", GMS),
    ],
)
def test_derive_resolution_uses_state_and_closing_event(state, scene, event_kind, expected):
    upgrade = LabelUpgrade()
    upgrade.add_closing_event({"kind": event_kind, "resolution": "r", "audience": LIMITED})

    fields = upgrade.derive_resolution({"uid": "r", "state": state, "scene": scene})

    assert fields == {"audience": expected}


@pytest.mark.parametrize(
    ("subject", "parent", "audience"), [("h", "handout:h", GMS), ("deleted", "scene:s", LIMITED)]
)
def test_derive_event_narrows_announcement_to_its_parent(subject, parent, audience):
    upgrade = LabelUpgrade()
    upgrade.derive_scene({"uid": "s", "state": "closed", "audience": LIMITED})
    upgrade.derive_scene_content("handout", {"uid": "h", "scene": "s", "hidden": True})
    event = {"kind": "handout.revealed", "audience": TABLE, "scene": "s"}

    fields = upgrade.derive_event(event | {"params": {"subject": subject}})

    assert fields == {"audience": audience, "parent": parent, "logged_audience": TABLE}
