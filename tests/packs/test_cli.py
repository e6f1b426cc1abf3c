import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.support.packs import PACK_HEADER, STARTER_PATH


def run_json_command(monkeypatch, command, pack_path, sides):
    line = json.dumps({"sides": sides}).encode()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(line)))
    output = io.StringIO()
    call_command(command, "--pack", str(pack_path), stdout=output)
    return json.loads(output.getvalue())


def test_check_pack_summarizes_valid_file(capsys):
    call_command("check_pack", str(STARTER_PATH))

    assert "is a valid pack: Ebb Night (en, fr)\n  prisms: 4\n" in capsys.readouterr().out


def test_check_pack_lists_each_error_with_key(tmp_path):
    path = tmp_path / "pack.toml"
    path.write_text(PACK_HEADER + "colour = 1\n[[scenes]]", encoding="utf-8")

    with pytest.raises(CommandError) as raised:
        call_command("check_pack", str(path))

    assert str(raised.value).splitlines()[1:] == [
        "scenes[0].title: Missing key",
        "colour: Unknown key",
    ]


def test_check_pack_reports_missing_file(tmp_path):
    with pytest.raises(CommandError, match="Cannot be read: No such file"):
        call_command("check_pack", str(tmp_path / "absent.toml"))


def test_read_uses_prism_of_pack_by_key(monkeypatch):
    allies = [{"prism": "cross_pairs", "faces": faces} for faces in ([3, 3, 4, 5], [3, 2, 5, 5])]

    assert run_json_command(monkeypatch, "read", STARTER_PATH, [allies, []])["totals"] == [4, 0]


def test_odds_use_prism_of_pack_by_key(monkeypatch):
    allies = [{"prism": "cross_pairs", "dice": 1}] * 2

    result = run_json_command(monkeypatch, "odds", STARTER_PATH, [allies, []])

    # Each die is even half the time, and 3 of the 36 throws are an odd pair.
    assert result["means"] == pytest.approx([1 + 3 / 36, 0])
