"""A text param is a `Quote`, unless it is listed here with the reason."""

from typing import NotRequired, get_args, get_origin, get_type_hints, is_typeddict

from campaigns.event_types import EVENT_TYPES
from campaigns.value_types import Wording

# By the prefix of the event kind.
UNQUOTED_PARAMS = {
    # The whole table can view seats, sessions, Prisms and the name of its game pack.
    "seat": {"name", "was"},
    "post": {"to"},
    "session": {"title"},
    "prism": {"name"},
    "pack": {"name"},
    # Typed by the author. A random table's result is logged for no more than its readers.
    "dice": {"label", "name", "notation", "question", "result"},
    # An announcement is hidden with the object that it announces.
    "character": {"name"},
    "handout": {"title"},
    "scene": {"title"},
    "scene_truth": {"before", "wording"},
    # The whole event quotes its resolution: see `Label.quoted_kinds`.
    "bet": {"outcome"},
    "contribution": {"intention", "outcome"},
    "resolution": {"focus", "outcomes"},
    "roll": {"focus", "note", "outcomes", "pattern"},
}


def contains_wording(hint):
    if is_typeddict(hint):
        return any(map(contains_wording, get_type_hints(hint, include_extras=True).values()))
    if get_origin(hint) is NotRequired:
        return contains_wording(get_args(hint)[0])
    return hint in (Wording, str) or (
        not hasattr(hint, "__metadata__") and any(map(contains_wording, get_args(hint)))
    )


def test_text_params_are_quotes_unless_listed():
    text_params = {}
    for kind, event_type in EVENT_TYPES.items():
        for name, hint in get_type_hints(event_type.params_schema, include_extras=True).items():
            if contains_wording(hint):
                text_params.setdefault(kind.partition(".")[0], set()).add(name)

    assert text_params == UNQUOTED_PARAMS
