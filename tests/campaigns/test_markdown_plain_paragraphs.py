from unittest.mock import patch

from hypothesis import example, given
from hypothesis import strategies as st

from campaigns.markdown import rendering

FRAGMENTS = st.sampled_from([*"aé \t\"'#%()+,-./1=>?^{|}\xa0<&*", "www.", "http", "%%", "  "])


def render_text(text):
    return rendering.render_markdown(text, "abcdefghij", has_comments=True)


@given(st.lists(FRAGMENTS | st.characters(codec="utf-8"), max_size=8).map("".join))
@example(' said "it\'s 50% (or so)" - #1 | no.')
def test_plain_paragraph_shortcut_matches_parser(suffix):
    with patch.object(rendering, "is_plain_paragraph", return_value=False):
        expected_html = render_text(f"A{suffix}")
    assert render_text(f"A{suffix}") == expected_html


def test_plain_paragraph_is_not_parsed():
    with patch.object(rendering, "_parser", None):
        assert render_text("The wind rises.") == "<p>The wind rises.</p>\n"
