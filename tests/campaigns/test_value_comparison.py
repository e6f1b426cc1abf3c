from copy import deepcopy
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy

from campaigns.components.base import Component, Slot
from campaigns.models import Seat
from campaigns.value_comparison import is_same_value
from campaigns.visibility import Viewer
from campaigns.vocabulary import Vocabulary

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)


def test_is_same_value_accepts_deep_copy():
    value = {"a": [Slot("s", (Component("c"),)), Viewer("seat", "gm")], "b": (NOON, Vocabulary())}

    assert is_same_value(value, deepcopy(value))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (Slot("s", (Component("a"),)), Slot("s", (Component("b"),))),
        ({"a": 1, "b": 1}, {"b": 1, "a": 1}),
        (Seat(pk=1, name="Greta"), Seat(pk=1, name="Gudrun")),
        ((1,), (True,)),
        ("<b>", mark_safe("<b>")),
        (gettext_lazy("Someone"), "Someone"),
        (NOON, NOON.astimezone(ZoneInfo("Europe/Paris"))),
    ],
)
def test_is_same_value_rejects_equal_values_that_readers_can_tell_apart(first, second):
    assert first == second
    assert not is_same_value(first, second)


@pytest.mark.parametrize(("first", "second"), [((1,), (1, 2)), ({"a": "x"}, {"a": "y"})])
def test_is_same_value_rejects_unequal_values(first, second):
    assert not is_same_value(first, second)
