import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulesets.engine import RulesError, parse_faces
from tests.rulesets.roll_helpers import quick_settings


@pytest.mark.parametrize(
    "text",
    [
        *("6,4,1", "6 4 1", "641", "6·4·1", " 6, 4, 1. ", "6.4.1", "6-4-1", "6+4+1", "64 1"),
        *("6. 4. 1", "6，4、1", "６４１", "6\u00a04\u200b1", "[6; 4; 1]", "6, 4 and 1", "6 4 et 1"),
        *("⚅⚃⚀", "6\ufe0f\u20e34\ufe0f\u20e31\ufe0f\u20e3"),
    ],
)
def test_parse_faces_accepts_common_formats(text):
    assert parse_faces(text, 3, 6) == (6, 4, 1)


def test_parse_faces_splits_adjacent_digits_by_count():
    assert parse_faces("12", 1, 12) == (12,)
    assert parse_faces("12", 2, 12) == (1, 2)


@pytest.mark.parametrize(
    ("text", "code", "params"),
    [
        ("6 4", "wrong_count", {"expected": 3, "given": 2}),
        ("", "wrong_count", {"expected": 3, "given": 0}),
        ("6 7 1", "face_out_of_range", {"face": 7, "size": 6}),
        ("604", "face_out_of_range", {"face": 0, "size": 6}),
        ("6, 12, 1", "face_out_of_range", {"face": 12, "size": 6}),
        ("3d6", "not_a_face", {"text": "3d6"}),
    ],
)
def test_parse_faces_reports_error_code_and_params(text, code, params):
    with pytest.raises(RulesError) as exc_info:
        parse_faces(text, 3, 6)
    assert (exc_info.value.code, exc_info.value.params) == (code, params)


@quick_settings
@given(st.lists(st.integers(1, 20), min_size=1, max_size=40), st.sampled_from([" ", ", ", "·"]))
def test_parse_faces_round_trips_formatted_faces(faces, separator):
    assert parse_faces(separator.join(map(str, faces)), len(faces), 20) == tuple(faces)


def test_parse_faces_does_not_split_two_digit_face_when_die_is_missing():
    with pytest.raises(RulesError, match="wrong_count"):
        parse_faces("12 5", 3, 12)
