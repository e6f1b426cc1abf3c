"""Slash commands, and the escape for a text that starts with a slash."""

import re
import unicodedata
from enum import StrEnum, auto
from typing import NamedTuple

from campaigns.normalization import compute_name_key


class SlashCommand(StrEnum):
    WHISPER = auto()
    GM = auto()
    EMOTE = auto()
    ASIDE = auto()
    ROLL = auto()
    SECRET_ROLL = auto()
    ORACLE = auto()
    ATTEMPT = auto()


# English names, then French ones. Every name works in every language.
COMMAND_NAMES = {
    SlashCommand.WHISPER: ("w", "whisper", "murmure", "murmurer", "chuchoter", "mp"),
    SlashCommand.GM: ("gm", "mj"),
    SlashCommand.EMOTE: ("me", "em", "moi"),
    SlashCommand.ASIDE: ("ooc", "off", "hj", "hrp"),
    SlashCommand.ROLL: ("roll", "r", "tirage", "jet"),
    SlashCommand.SECRET_ROLL: ("secret", "gmroll", "gr"),
    SlashCommand.ORACLE: ("oracle",),
    SlashCommand.ATTEMPT: ("try", "tenter", "essayer"),
}
_COMMANDS_BY_NAME = {name: command for command, names in COMMAND_NAMES.items() for name in names}
_SLASHES = ("/", "\N{FULLWIDTH SOLIDUS}")
_COMMAND_PATTERN = re.compile(r".(?P<name>\S*)\s*(?P<argument>.*)", re.DOTALL)


class CommandLine(NamedTuple):
    # As typed, without its slash.
    name: str
    # None if `name` is unknown.
    command: SlashCommand | None
    argument: str


def parse_command_line(text: str) -> CommandLine | None:
    """Return None unless the first visible character of `text` is a single slash."""
    text = _strip_invisible_prefix(text)
    if not text.startswith(_SLASHES) or text.startswith("//"):
        return None
    match = _COMMAND_PATTERN.fullmatch(text)
    assert match
    command = _COMMANDS_BY_NAME.get(compute_name_key(match["name"]))
    return CommandLine(match["name"], command, match["argument"])


def has_whisper_line(text: str) -> bool:
    """Return whether any line of `text` starts with a command that limits its readers."""
    lines = filter(None, map(parse_command_line, text.split("\n")))
    private_commands = SlashCommand.WHISPER, SlashCommand.GM, SlashCommand.SECRET_ROLL
    return any(line.command in private_commands for line in lines)


def escape_leading_slash(text: str) -> str:
    """Replace a leading `//` with Markdown's escaped slash, which an edit can submit again."""
    visible_text = _strip_invisible_prefix(text)
    return "\\" + visible_text[1:] if visible_text.startswith("//") else text


def _strip_invisible_prefix(text: str) -> str:
    for index, character in enumerate(text):
        if not character.isspace() and unicodedata.category(character) not in ("Cf", "Mn"):
            return text[index:]
    return ""
