import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns.normalization import normalize_for_search
from search.highlighting import build_snippet
from search.query import parse_query

text_strategy = st.text(
    st.sampled_from("abÉßø東京ก่Ωй ’-\n\u0301") | st.characters(codec="utf-8"), max_size=30
)


def list_highlighted_texts(query_text, text):
    return [
        segment.text for segment in build_snippet(parse_query(query_text), text) if segment.is_match
    ]


@pytest.mark.parametrize(
    ("query_text", "text", "expected"),
    [
        ("elo", "Below, Éloïse waits", ["Élo"]),
        ("eloise", unicodedata.normalize("NFD", "Éloïsé!"), ["E\u0301loi\u0308se\u0301"]),
        ("d'arcy", "Lord D’Arcy", ["D’Arcy"]),
        ("strass", "Die Straße", ["Straß"]),
        ("soren lodz aesir", "Søren, Łódź, Æsir", ["Søren", "Łódź", "Æsir"]),
        ("ΟΔΟΣ", "η οδός", ["οδός"]),
        ("елка", "Ёлка", ["Ёлка"]),
        ("istanbul isik", "İstanbul, Işık", ["İstanbul", "Işık"]),
        ("שלום", "שָׁלוֹם", ["שָׁלוֹם"]),
        ("محمد", "مُحَمَّد", ["مُحَمَّد"]),
        ("京都", "東京都に行く", ["京都"]),
        ("ｶﾀﾅ", "そのカタナは", ["カタナ"]),
        ("เหนือ", "ไปทางเหนือกัน", ["เหนือ"]),
        ("서울", "서울에서", ["서울"]),
        ("🐉", "Here be🐉", ["🐉"]),
        ("« old mill »", "An old oak, the old mill", ["old mill"]),
    ],
)
def test_snippet_highlights_original_spelling(query_text, text, expected):
    assert parse_query(query_text).matches_text(text)
    assert list_highlighted_texts(query_text, text) == expected


@pytest.mark.parametrize(
    ("query_text", "text"),
    [("elo", "below"), ("old ford", "old mill"), ('"mill old"', "old mill"), ("京東", "東京")],
)
def test_query_rejects_non_matching_text(query_text, text):
    assert not parse_query(query_text).matches_text(text)


def test_snippet_is_truncated_around_best_line():
    text = "A mill.\n" + "far " * 100 + "the old mill " + "away " * 100
    snippet = "".join(segment.text for segment in build_snippet(parse_query("old mill"), text))
    assert snippet.startswith("… far")
    assert snippet.endswith("away …")
    assert "the old mill" in snippet


@settings(derandomize=True, max_examples=300)
@given(text_strategy)
def test_normalize_for_search_is_idempotent(text):
    assert (
        normalize_for_search(normalize_for_search(text)).split()
        == normalize_for_search(text).split()
    )
