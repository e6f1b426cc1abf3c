"""The composer's pure parsers, with seeded property tests."""

import pytest
from hypothesis import assume, example, given, seed, settings
from hypothesis import strategies as st

from campaigns.markdown import render_with_resolvers, strip_markdown
from campaigns.slash_commands import COMMAND_NAMES, escape_leading_slash, parse_command_line
from chat.syntax.attempts import parse_attempt_action
from chat.syntax.commands import parse_dice_counts
from chat.syntax.mentions import mark_mentions, parse_mentions
from chat.syntax.names import Addressee, NameIndex, list_recipient_matches

NAMES = ("Anne", "Anne Marie", "François", "Old Maren, the guide", "L’Œil", "Jean-Luc", "李雷")
INDEX = NameIndex(Addressee(name, frozenset([name])) for name in NAMES)
invisible_prefixes = st.text(" \t\n\u00a0\u200b\u2060\u3000", max_size=4)
typed_texts = st.lists(
    st.sampled_from([*NAMES, "@", "/", "[", "]", "(", "`", " ", "\n", "\\"]) | st.text(max_size=3)
).map("".join)


def configure_property_test(test):
    return seed(15)(settings(max_examples=200, deadline=None, database=None)(test))


@configure_property_test
@given(invisible_prefixes, typed_texts)
def test_parse_command_line_never_treats_single_slash_as_text(prefix, text):
    assume(not text.startswith("/"))

    assert parse_command_line(f"{prefix}/{text}") is not None


@configure_property_test
@given(invisible_prefixes, st.sampled_from(list(COMMAND_NAMES)), st.data(), typed_texts)
def test_parse_command_line_accepts_every_alias_in_any_case(prefix, command, data, argument):
    name = data.draw(st.sampled_from(COMMAND_NAMES[command]))
    name = data.draw(st.sampled_from([name, name.upper(), name.title()]))

    assert parse_command_line(f"{prefix}/{name} {argument}") == (name, command, argument.lstrip())


@configure_property_test
@given(invisible_prefixes, typed_texts)
def test_escape_leading_slash_returns_text_that_can_be_submitted_again(prefix, text):
    escaped_text = escape_leading_slash(f"{prefix}//{text}")

    assert escaped_text == f"\\/{text}"
    assert parse_command_line(escaped_text) is None
    assert escape_leading_slash(escaped_text) == escaped_text


@configure_property_test
@given(st.sampled_from(NAMES), st.sampled_from([str.upper, str.lower]), typed_texts)
def test_list_recipient_matches_reads_quoted_name_in_one_way(name, change_case, message):
    [match] = list_recipient_matches(f'"{change_case(name)}" {message}', INDEX)

    assert [addressee.name for addressee in match.addressees] == [name]
    assert match.message == message.lstrip()


@configure_property_test
@given(st.sampled_from(NAMES), typed_texts)
def test_list_recipient_matches_includes_typed_name_and_whole_message(name, message):
    matches = list_recipient_matches(f"{name} {message}", INDEX)

    assert (INDEX.find_addressees(name), message.lstrip()) in matches


@configure_property_test
@given(typed_texts)
@example("@Anne@Anne")
def test_mark_mentions_only_adds_brackets(text):
    marked_text = mark_mentions(text, INDEX)
    remove_brackets = str.maketrans("", "", "[]")

    assert marked_text.translate(remove_brackets) == text.translate(remove_brackets)
    assert mark_mentions(marked_text, INDEX) == marked_text


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [
        ("@anne, hello", "@[anne], hello"),
        ("@Anne Marie!", "@[Anne Marie]!"),
        ("(@francois)", "(@[francois])"),
        ("@Anne’s horse", "@[Anne]’s horse"),
        ("@Old Maren, the guide waits", "@[Old Maren, the guide] waits"),
        ("@l'oeil et @Jean-Luc", "@[l'oeil] et @[Jean-Luc]"),
        ("@Annette, @Anne-Lise, me@Anne.org, `@Anne`, https://a.test/@Anne, \\@Anne", None),
    ],
)
def test_mark_mentions_marks_longest_known_name(text, expected_text):
    assert mark_mentions(text, INDEX) == (expected_text or text)


def test_parse_mentions_returns_addressees_of_stored_text():
    [mention] = parse_mentions("Go, @[francois]. @[Nobody]", INDEX)

    assert mention.addressees == {Addressee("François", frozenset(["François"]))}


def test_mention_is_rendered_escaped_and_stripped():
    html = render_with_resolvers("@[<Anne>]", link=str, image=str)

    assert html.strip() == '<p><span class="mention">@&lt;Anne&gt;</span></p>'
    assert strip_markdown("Go, @[Anne].") == "Go, @Anne."


@pytest.mark.parametrize("argument", ["3 2", "3v2", "3 vs 2", "3 against 2", "3 CONTRE 2", "3-2"])
def test_parse_dice_counts_accepts_separator(argument):
    assert parse_dice_counts(argument) == (3, 2)


@pytest.mark.parametrize(
    ("text", "expected_action"),
    [
        ("I try to climb", "climb"),
        ("i'll attempt to climb", "climb"),
        ("J’essaie d’ouvrir", "ouvrir"),
        ("j'essaye de fuir", "fuir"),
        ("Je tente de fuir", "fuir"),
        ("I try tomatoes", None),
        ("“I try to be kind.”", None),
    ],
)
def test_parse_attempt_action_reads_both_languages(text, expected_action):
    assert parse_attempt_action(text) == expected_action
