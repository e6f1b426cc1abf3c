"""The packs in this directory. A pack's key is its file's stem, which `Campaign.game` stores."""

from functools import cache
from pathlib import Path

from campaigns.vocabulary import DEFAULT_VOCABULARY, Vocabulary
from rulesets.packs.pack import Pack
from rulesets.packs.reader import read_pack_file

PACK_DIRECTORY = Path(__file__).parent


@cache
def get_shipped_packs() -> dict[str, Pack]:
    """Return the packs by key, smallest file first, which puts the simplest game first."""
    paths = sorted(PACK_DIRECTORY.glob("*.toml"), key=lambda path: path.stat().st_size)
    return {path.stem: read_pack_file(path) for path in paths}


def get_presets() -> dict[str, Pack]:
    return {key: pack for key, pack in get_shipped_packs().items() if pack.is_preset}


def get_preset_vocabulary(game: str) -> Vocabulary:
    """Return the vocabulary that `game` implies in data of release 0.1.0, which stored none."""
    preset = get_presets().get(game)
    return preset.vocabulary if preset else DEFAULT_VOCABULARY
