from django import template

from campaigns.slash_commands import COMMAND_NAMES, SlashCommand
from chat.syntax.attempts import parse_attempt_action

register = template.Library()
register.filter(parse_attempt_action)


@register.filter
def join_command_names(command: str) -> str:
    return " ".join(COMMAND_NAMES[SlashCommand(command)])
