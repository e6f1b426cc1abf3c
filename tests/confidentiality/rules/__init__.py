"""One rule per command. A rule chooses arguments, sends the command, and then updates the model.

Its keyword arguments override its random choices, for `seeding`.
"""

from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules
from typing import NamedTuple
from urllib.parse import parse_qs

from tests.confidentiality.game import NotApplicableError

# The Undo button of a notice is offered for this many commands.
MAX_UNDO_AGE = 4


class Rule(NamedTuple):
    run: Callable
    # Its relative frequency among the applicable rules.
    weight: float


RULES = {}


def register_rule(*commands, weight=1):
    def add_rule(function):
        for command in commands:
            assert command not in RULES, f"{command} has two rules"
            RULES[command] = Rule(function, weight)
        return function

    return add_rule


def send_undo(game):
    """Press a recent Undo button for the step's command. Return its subject and its fields."""
    undo = game.undos_by_command.pop(game.command, None)
    if not undo or len(game.history) - undo.step_index > MAX_UNDO_AGE or not undo.seat.is_seated:
        raise NotApplicableError
    game.subject = undo.subject
    fields = parse_qs(undo.fields)
    game.send_command(undo.seat, **fields)
    return undo.subject, fields


for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
