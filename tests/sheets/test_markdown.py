import re
from pathlib import Path

import pytest
from hypothesis import given

from sheets.document.limits import MAX_IMPORT_BYTES, SheetError, SheetErrorCode
from sheets.document.markdown.parser import decode_sheet_text, parse_sheet, parse_truths
from sheets.document.markdown.serializer import serialize_sheet
from sheets.document.sheet import Secrecy
from tests.sheets.strategies import deterministic_settings, generate_sheets, strip_ids, texts

SAMPLES_DIRECTORY = Path(__file__).parent / "samples"
parametrize_samples = pytest.mark.parametrize(
    "path", sorted(SAMPLES_DIRECTORY.iterdir()), ids=lambda path: path.name
)


def parse_sample(name, **options):
    return parse_sheet(decode_sheet_text((SAMPLES_DIRECTORY / name).read_bytes()), **options)


def get_outline(sheet):
    return {
        chapter.title: [truth.wording for truth in chapter.truths] for chapter in sheet.chapters
    }


@deterministic_settings
@given(generate_sheets())
def test_serialize_parse_round_trip(sheet):
    assert strip_ids(parse_sheet(serialize_sheet(sheet))) == strip_ids(sheet)


@deterministic_settings
@given(texts, texts, texts)
def test_parsed_text_survives_round_trip(first_text, second_text, third_text):
    sheet = parse_sheet(f"Name: Someone\n\n{first_text}\n{second_text}\n\n{third_text}")
    assert strip_ids(parse_sheet(serialize_sheet(sheet))) == strip_ids(sheet)


def test_parse_sheet_reads_keywords_layout():
    sheet = parse_sample("keywords.md")
    assert (sheet.name, sheet.voice) == ("Maud of the Weirs", "Water remembers every debt")
    assert get_outline(sheet) == {
        "": [
            "Woman, 41 years old",
            "Standard of living: modest",
            "Equipment: eel spear, waders (patched, twice), lantern",
        ],
        "Signs": ["Patient", "Stubborn, slow to forgive"],
        "Weir keeper": [
            *("Read the current", "Mend a sluice", "Whistle", "Her brother Col"),
            *("The toll clerk", "Virtues: thrift, fairness"),
        ],
        "Weir charms": ["Still the water"],
    }
    assert sheet.chapters[1].entries[0].wording == "**Marée**"
    assert [truth.note for truth in sheet.chapters[2].truths] == [
        "",
        "",
        "",
        "Relations",
        "Relations",
        "",
    ]


def test_parse_sheet_reads_revised_layout():
    sheet = parse_sample("revised.md")
    assert (sheet.name, sheet.voice) == ("Éloi des Salines", "Le sel garde tout")
    assert list(get_outline(sheet)) == ["", "Signes", "Carnet du saunier (Grimoire)"]


def test_parse_sheet_reads_portrait_layout():
    sheet = parse_sample("portrait.md")
    assert (sheet.name, sheet.voice) == ("Brannoch", "A bell is only a question.")
    assert get_outline(sheet)["Ember — what keeps him awake"] == []
    assert get_outline(sheet)["Bell founder"] == [
        "an ear for cracked bronze",
        "Odile, his teacher",
        "a tuning fork from his mother",
    ]


def test_parse_sheet_reads_chat_layout():
    sheet = parse_sample("chat.txt")
    assert sheet.name == "Petra Voss"
    assert get_outline(sheet) == {
        "": ["Calling: smuggler"],
        "Talents": ["Knots", "Night rowing", "Lies, when needed"],
        "Gear": ["dice", "a false seal", "A leaking skiff"],
    }


@pytest.mark.parametrize(
    ("text", "name", "chapters"),
    [
        ("Quick\nOwes a debt.\nKind, mostly", "", {"": ["Quick", "Owes a debt.", "Kind, mostly"]}),
        ("**Wren**\n**Skills**\n• Climb\n• Swim", "Wren", {"Skills": ["Climb", "Swim"]}),
        ("**Skills**\n- Climb\n**Gear**\n- Rope", "", {"Skills": ["Climb"], "Gear": ["Rope"]}),
        ("Wren\n\nSkills:\n1. Climb\n2) Swim", "Wren", {"Skills": ["Climb", "Swim"]}),
        ("Wren\n====\n\nGear\n----\n+ A long\n  rope", "Wren", {"Gear": ["A long rope"]}),
        ("**Nom :** Wren\n- Née <ailleurs>", "Wren", {"": ["Née <ailleurs>"]}),
    ],
)
def test_parse_sheet_reads_alternative_layouts(text, name, chapters):
    sheet = parse_sheet(text)
    assert (sheet.name, get_outline(sheet)) == (name, chapters)


def test_split_commas_ignores_commas_in_parentheses():
    truths = parse_sample("keywords.md", split_commas=True).chapters[0].truths[-3:]
    assert [truth.wording for truth in truths] == [
        "eel spear",
        "waders (patched, twice)",
        "lantern",
    ]
    assert {truth.note for truth in truths} == {"Equipment"}


def test_nested_blocks_inherit_secrecy():
    sheet = parse_sheet("# Wren\n- Spy {gm}\n  - For the duke\n- Kind\n## Past {secret}\n- Thief")
    assert [entry.secrecy for entry in sheet.entries] == [2, 2, Secrecy.TABLE, Secrecy.OWNER]


@pytest.mark.parametrize(
    "secret",
    [
        *("- Spy {gm};", "- Spy {gm}.", "- *Spy {gm}*", "- Spy{GM}", "- {gm} Spy"),
        "**Secrets {gm}**\n- Spy",
        "Secrets: {gm}\n- Spy",
        "- Spy {gm}\n\n  For the duke, since the war.",
        "### Secrets {gm}\n#### Plans\n- Spy\n\n**Allies**\n- The cook",
    ],
)
def test_secrecy_marker_applies_in_any_position(secret):
    sheet = parse_sheet(f"# Wren\n## Looks\n- Tall\n\n{secret}\n\n### Gear\n- Rope")
    assert [entry.wording for entry in sheet.entries if entry.secrecy < Secrecy.GM] == [
        "Tall",
        "Rope",
    ]
    assert [chapter.title for chapter in sheet.chapters if not chapter.secrecy] == ["Looks", "Gear"]
    assert any(truth.wording.rstrip(".") == "Spy" for truth in sheet.truths)


@pytest.mark.parametrize(
    ("front_matter", "expected_truth"),
    [
        ("tags: pc", "tags: pc"),
        ("title: Wren\ntags: pc", "tags: pc"),
        ("title: The Grey Warden\nname: Wren", "The Grey Warden"),
    ],
)
def test_unknown_front_matter_is_preserved_and_name_is_detected(front_matter, expected_truth):
    sheet = parse_sheet(f"---\n{front_matter}\n---\n# Wren\n## Gear\n- Rope")
    assert (sheet.name, get_outline(sheet)) == ("Wren", {"": [expected_truth], "Gear": ["Rope"]})


@pytest.mark.parametrize("picture", ["![][image1]\n\n[image1]: <%s>", "![](%s)"])
def test_parse_sheet_ignores_embedded_image(picture):
    embedded = picture % ("data:image/png;base64," + "A" * 30_000)
    with_image, without_image = (
        parse_sheet(f"# Wren\n\n{image_text}\n\n- Rope") for image_text in (embedded, "")
    )
    assert strip_ids(with_image) == strip_ids(without_image)


@parametrize_samples
def test_parse_sheet_preserves_every_word(path):
    prose = re.sub(r"\]\(.*?\)|<img.*?>|title:|Name:", " ", path.read_text("utf-8"))
    serialized = serialize_sheet(parse_sample(path.name))
    assert set(re.findall(r"\w+", prose)) <= set(re.findall(r"\w+", serialized))


@parametrize_samples
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n\n" + text.replace("\n", " \t\n"),
        lambda text: re.sub(r"(?m)^( *)[-*] ", r"\1• ", text),
        lambda text: re.sub(r"(?m)^( *)[-*] ", r"\1+\t", text),
        lambda text: re.sub(r"(?m)^( *)[-*] ", "\\1\uf0b7\t", text),
    ],
    ids=["windows", "spaces", "dots", "plus", "word"],
)
def test_parse_sheet_ignores_whitespace_and_bullet_variants(path, resave):
    resaved = parse_sheet(decode_sheet_text(resave(path.read_text("utf-8")).encode()))
    assert strip_ids(resaved) == strip_ids(parse_sample(path.name))


@pytest.mark.parametrize(
    ("data", "expected_code"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", SheetErrorCode.NOT_TEXT),
        ("# Wren".encode("utf-16-le"), SheetErrorCode.NOT_TEXT),
        (b" \n", SheetErrorCode.EMPTY),
        (b"x" * (MAX_IMPORT_BYTES + 1), SheetErrorCode.FILE_TOO_LARGE),
        (b"- truth\n" * 1001, SheetErrorCode.TOO_MANY_TRUTHS),
        (b"- truth\n" * 100_000, SheetErrorCode.TOO_MANY_LINES),
        ((b"- " + b"*a" * 1900 + b"\n") * 270, SheetErrorCode.TOO_MUCH_MARKUP),
        (("a • " * 900 + "\n").encode() * 150, SheetErrorCode.TOO_MANY_TRUTHS),
        (b"# Wren\n" + b"word " * 5000, SheetErrorCode.TEXT_TOO_LONG),
        (b"---\nmode: epic\n---\n# Wren", SheetErrorCode.INVALID_SETTING),
        (b"---\nscale: 9\n---\n# Wren", SheetErrorCode.INVALID_SETTING),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_invalid_file_raises_matching_error_code(data, expected_code):
    with pytest.raises(SheetError) as exc_info:
        parse_sheet(decode_sheet_text(data))
    assert exc_info.value.code is expected_code


def test_parse_truths_strips_only_bullets():
    truths = parse_truths("- Quick\r\n\r\n• *Very* tall \n-3 fingers\n4. Kind")
    assert [truth.wording for truth in truths] == ["Quick", "*Very* tall", "-3 fingers", "Kind"]


def test_parse_truths_applies_secrecy_markers():
    truths = parse_truths("- Quick\n➤ Spy {secret}")
    assert [(truth.wording, truth.secrecy) for truth in truths] == [
        ("Quick", 0),
        ("Spy", Secrecy.OWNER),
    ]


@pytest.mark.parametrize("wording", ["13. Legion veteran", "— Never again"])
def test_parse_truths_keeps_leading_number_or_dash_in_single_line(wording):
    assert [truth.wording for truth in parse_truths(wording)] == [wording]
