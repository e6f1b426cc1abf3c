import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns import markdown
from campaigns.actions.creation import create_campaign
from search.candidates import find_candidates
from search.highlighting import highlight_matches
from search.indexing import index_document
from search.query import parse_query
from search.sources.base import Document
from search.sources.pages import PageSource
from search.sources.posts import PostSource
from search.terms import extract_markdown_terms, extract_terms

# The operators of both engines' query languages, and letters that need normalization.
SPECIAL_TOKENS = [*"abÉßøłæ東京ก่Ωй ’-\n\u0301'\"«»*:&|!()^+_\\\0", " AND ", " NOT ", "NEAR("]
texts = st.lists(st.sampled_from(SPECIAL_TOKENS) | st.characters(codec="utf-8"), max_size=30).map(
    "".join
)
seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)


@seeded
@given(texts)
def test_parse_query_returns_terms_that_need_no_escaping(query_text):
    query = parse_query(query_text)

    assert bool(query.terms) == bool(query.patterns)
    for term in query.terms:
        assert term.text
        assert all(char.isalnum() or char == "_" or not char.isascii() for char in term.text)


@seeded
@given(texts, texts)
def test_highlight_matches_preserves_text(query_text, text):
    fragments = highlight_matches(parse_query(query_text), text + query_text)

    assert "".join(fragment.text for fragment in fragments) == text + query_text


@seeded
@given(st.text("ab \n#>-+*`~_\\[]()!|", max_size=20))
def test_extract_markdown_terms_includes_terms_of_plain_text(text):
    assert extract_terms(markdown.strip_markdown(text)) <= extract_markdown_terms(text)


@pytest.mark.django_db
@pytest.mark.parametrize("source", [PageSource(), PostSource()], ids=lambda source: source.code)
def test_find_candidates_includes_every_matching_text(source):
    campaign_id = create_campaign("Test", None, "GM").campaign_id

    @seeded
    @given(texts, st.integers(0, 10), st.integers(1, 12))
    def check_substring_query(text, start, length):
        index_document(campaign_id, source, Document(1, [text]), is_new=False)
        query = parse_query(text[start : start + length])
        if query.terms:
            candidates = find_candidates(campaign_id, [source], query.alternatives, needed_count=1)
            object_ids = list(candidates[source.tag])
            assert object_ids == [1] or not query.matches_text(text)

    check_substring_query()
