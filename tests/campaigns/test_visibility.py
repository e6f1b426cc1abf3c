import pytest

from campaigns.models import Event
from campaigns.transactions import lock_campaign
from campaigns.visibility import GMS, NOBODY, PUBLIC, TABLE, Viewer, build_audience
from chat.events import POST_NARRATION

GM, ANN, BOB = "g" * 10, "a" * 10, "b" * 10
AUDIENCES = {
    "table": TABLE,
    "gms": GMS,
    "nobody": NOBODY,
    "ann and the gms": build_audience(ANN, GMS),
    "ann and bob": build_audience(ANN, BOB),
}


@pytest.mark.parametrize(
    ("viewer", "expected"),
    [
        (Viewer(GM, "gm"), {"table", "gms", "ann and the gms"}),
        (Viewer(ANN, "player"), {"table", "ann and the gms", "ann and bob"}),
        (Viewer(BOB, "spectator"), {"table", "ann and bob"}),
        (Viewer(ANN, "player", impersonator_seat_uid=GM), {"table", "ann and the gms"}),
        (PUBLIC, {"table"}),
    ],
)
def test_can_view_matches_visibility_filter(campaign, viewer, expected):
    with lock_campaign(campaign.uid) as context:
        for name, audience in AUDIENCES.items():
            context.create_event(POST_NARRATION(), audience=audience, text=name)

    assert {name for name, audience in AUDIENCES.items() if viewer.can_view(audience)} == expected
    assert (
        set(Event.objects.filter(viewer.build_visibility_filter()).values_list("text", flat=True))
        == expected
    )
