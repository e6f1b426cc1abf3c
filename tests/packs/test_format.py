"""The pack format: its errors, limits, schema and shipped packs."""

import json
import re
import subprocess

import pytest

from campaigns.localized_text import LocalizedText
from resolution.scenes import forms as scene_forms
from resolution.scenes.actions.cast import MAX_CAST_MEMBER_COUNT
from resolution.scenes.actions.handouts import MAX_HANDOUT_COUNT
from rulesets.actions.table_rules import RestoreRulesForm
from rulesets.oracles.table_parser import PLACEHOLDER_PATTERN
from rulesets.packs import fields
from rulesets.packs.localization import localize_pack
from rulesets.packs.pack import build_json_schema
from rulesets.packs.reader import InvalidPackError, decode_pack, parse_pack
from rulesets.packs.shipped import get_presets, get_shipped_packs
from sheets.document import limits as sheet_limits
from tests.support.packs import PACK_HEADER, STARTER_KEY, STARTER_PATH
from tooling.extraction import ROOT

SCHEMA_PATH = ROOT / "docs" / "pack-1.schema.json"
# A released migration cannot change, and the games' licence requires the credit.
FILES_THAT_NAME_A_GAME = {
    "campaigns/migrations/0001_initial.py",
    "templates/archive/chronicle/credits.html",
}


def list_issues(source):
    with pytest.raises(InvalidPackError) as raised:
        parse_pack(source)
    return raised.value.issues


@pytest.mark.parametrize(
    ("body", "expected_key"),
    [
        ("colour = 1", "colour"),
        ('[rules]\nties = "coin"', "rules.ties"),
        ('[rules]\ndominance = "yes"', "rules.dominance"),
        ('[rules]\nworldviews = ["logic", "luck"]', "rules.worldviews[1]"),
        ('[vocabulary]\nsteps = ["One"]', "vocabulary.steps"),
        ('summary = { english = "A" }', "summary.english"),
        ('summary = { en = "A", fr = " " }', "summary.fr"),
        (f'summary = "{"a" * 501}"', "summary"),
        ("[prisms.a]\nsize = 8", "prisms.a.name"),
        ('[prisms.a]\nname = "A"\nally_pair_faces = [7]', "prisms.a.ally_pair_faces"),
        ('[prisms.a]\nname = "A"\nscores = [1]', "prisms.a.scores"),
        ('[prisms.a]\nname = "A"\nadd_faces = [1, 2, 3, 4, 5, 6]', "prisms.a"),
        ('[prisms.logic]\nname = "A"', "prisms.logic"),
        ('[prisms."Not a key"]\nname = "A"', "prisms.Not a key"),
        ('[prisms.a]\nname = "A"\n[prisms.b]\nname = "a"', "prisms.b.name"),
        ('[archetypes.a]\nname = "A"\nprism = "luck"', "archetypes.a.prism"),
        ('[archetypes.a]\nname = "A"\nscale = 2', "archetypes.a.scale"),
        ('[characters.a]\nname = "A"\nchapters = [{ key = "b" }]', "characters.a.chapters[0].key"),
        ('[tables.a]\nname = "A"\nentries.fr = "1-2 B\\n2-3 C"', "tables.a.entries.fr"),
        ('[tables.a]\nname = "A"\nentries = "{A}"', "tables"),
        ('[tables.a]\nname = "{A}"\nentries = "B"', "tables.a.name"),
        ('world = ["A", { fr = 3 }]', "world[1].fr"),
        ('world = [{ text = "A", secret = 1 }]', "world[0].secret"),
        ('[[scenes]]\ntitle = "A"\ncast = ["b"]', "scenes[0].cast[0]"),
        ('scenes = "A"', "scenes"),
    ],
    ids=lambda value: value[:30],
)
def test_parse_pack_reports_key_of_error(body, expected_key):
    assert [issue.key for issue in list_issues(PACK_HEADER + body)] == [expected_key]


def test_parse_pack_reports_reference_errors_beside_other_errors():
    issues = list_issues('format = 1\n[[scenes]]\ntitle = 3\nprism = "luck"')

    assert [issue.key for issue in issues] == ["name", "scenes[0].title", "scenes[0].prism"]


@pytest.mark.parametrize(
    ("source", "expected_text"),
    [
        ("format = 1\nname = ", "Not TOML: Invalid value"),
        ("a = " + "[" * 5000, "Not TOML"),
        ("format = 2\nnew_section = 1", "format: This release reads format 1"),
    ],
    ids=["syntax", "nesting", "newer"],
)
def test_parse_pack_reports_one_issue_for_unreadable_file(source, expected_text):
    [issue] = list_issues(source)

    assert str(issue).startswith(expected_text)


@pytest.mark.parametrize(
    ("content", "expected_text"),
    [(b"#" * (fields.MAX_PACK_BYTES + 1), "bytes at most"), ("é".encode("cp1252"), "Not UTF-8")],
    ids=["size", "encoding"],
)
def test_decode_pack_rejects_content(content, expected_text):
    with pytest.raises(InvalidPackError, match=expected_text):
        decode_pack(content)


def test_pack_saved_with_bom_and_crlf_equals_original():
    content = STARTER_PATH.read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-8-sig")

    assert parse_pack(decode_pack(content)) == get_shipped_packs()[STARTER_KEY]


def test_localized_text_falls_back_to_primary_subtag_then_first_language():
    text = LocalizedText((("de", "Ebbe"), ("fr", "Jusant")))

    assert [text.get_text(code) for code in ("fr-x-time", "en")] == ["Jusant", "Ebbe"]


def test_published_schema_is_current():
    expected_text = json.dumps(build_json_schema(), indent=1, ensure_ascii=False) + "\n"

    assert SCHEMA_PATH.read_text(encoding="utf-8") == expected_text, (
        "Run: manage.py check_pack --schema > docs/pack-1.schema.json"
    )


def test_pack_limits_equal_limits_of_storing_apps():
    limit_groups = [
        (fields.MAX_TITLE_LENGTH, sheet_limits.MAX_TITLE_LENGTH, scene_forms.MAX_TITLE_LENGTH),
        (fields.MAX_TRUTH_LENGTH, sheet_limits.MAX_WORDING_LENGTH, scene_forms.MAX_TRUTH_LENGTH),
        (fields.MAX_PROSE_LENGTH, sheet_limits.MAX_PROSE_LENGTH, scene_forms.MAX_TEXT_LENGTH),
        (fields.MAX_NOTE_LENGTH, sheet_limits.MAX_NOTE_LENGTH),
        (fields.MAX_CHAPTER_COUNT, sheet_limits.MAX_CHAPTER_COUNT),
        (fields.MAX_SHEET_ENTRY_COUNT, sheet_limits.MAX_TRUTH_COUNT),
        (fields.MAX_TRUTH_COUNT, scene_forms.MAX_TRUTH_COUNT),
        (fields.MAX_HANDOUT_COUNT, MAX_HANDOUT_COUNT),
        (fields.MAX_SCENE_CAST_COUNT, MAX_CAST_MEMBER_COUNT),
    ]

    assert [group for group in limit_groups if len(set(group)) > 1] == []


def test_presets_state_exactly_rules_that_their_undo_restores():
    restored_rules = RestoreRulesForm.base_fields.keys() - {"game", "vocabulary"}

    assert {key: set(pack.rules.get_stated_values()) for key, pack in get_presets().items()} == {
        "regard": restored_rules,
        "glorantha": restored_rules,
    }


def test_source_code_names_no_game():
    """The site is itself called Regard, so for that game the test looks for its key in use."""
    pattern = r"""glorantha|perspectives|game\W{1,5}regard\b|regard standard"""
    command = ["git", "grep", "-ilE", pattern, "--", "*.py", "*.html", "*.js", "*.css", ":!tests"]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout

    assert set(output.split()) == FILES_THAT_NAME_A_GAME


def iter_text_tables(value):
    if isinstance(value, dict) and value.keys() & {"en", "fr"}:
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from iter_text_tables(item)


@pytest.mark.parametrize("key", get_shipped_packs())
def test_shipped_pack_has_each_text_in_both_languages(key):
    tables = list(iter_text_tables(get_shipped_packs()[key].model_dump(mode="json")))

    assert tables
    assert [table for table in tables if table.keys() != {"en", "fr"}] == []
    assert [table for table in tables if re.search(r"'| [:;?!»]", table["fr"])] == []


@pytest.mark.parametrize("language", ["en", "fr"])
def test_starter_tables_reference_only_its_tables(language):
    tables = localize_pack(get_shipped_packs()[STARTER_KEY], language).tables.values()
    entries = " ".join(str(table.entries) for table in tables)
    references = {name for name in PLACEHOLDER_PATTERN.findall(entries) if not name[0].isdigit()}

    assert len(references) == 2
    assert references < {str(table.name) for table in tables}


def test_starter_pack_uses_every_new_prism_part():
    prisms = get_shipped_packs()[STARTER_KEY].prisms.values()

    for part in ("ally_pair_faces", "named_effects", "win_prompt", "loss_prompt", "standalone"):
        assert any(getattr(prism, part) for prism in prisms), part


def test_manual_examples_form_valid_pack():
    manual = (ROOT / "docs" / "pack-format.md").read_text(encoding="utf-8")
    pack = parse_pack("\n".join(re.findall(r"(?s)```toml\n(.*?)```", manual)))

    assert pack.prisms["cross_pairs"] == get_shipped_packs()[STARTER_KEY].prisms["cross_pairs"]
