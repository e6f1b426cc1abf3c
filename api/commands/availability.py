"""Which commands a token may run.

A command of an app that holds game content is available. Any other is not, unless it is listed
here, because those apps also grant access, send data outside and delete the campaign.
`tests/api/test_availability.py` requires a decision for each, and checks what the others write.
"""

from campaigns.commands import COMMANDS

GAME_APPS = ("chat", "journal", "packs", "resolution", "rulesets", "sheets")
OTHER_AVAILABLE_COMMANDS = (
    "campaign.finish",
    "campaign.rename",
    "campaign.reopen",
    "correction.add",
    "correction.remove",
    "seat.nudge",
    "seat.rename",
    "seat.set_away",
    "session.answer",
    "session.cancel",
    "session.schedule",
)


def is_available_to_tokens(name: str) -> bool:
    app_name = COMMANDS[name].action.__module__.partition(".")[0]
    return app_name in GAME_APPS or name in OTHER_AVAILABLE_COMMANDS


def list_available_commands() -> list[str]:
    return sorted(filter(is_available_to_tokens, COMMANDS))
