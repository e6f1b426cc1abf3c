"""Runs the composer's `/roll`, `/secret` and `/oracle`."""

from django.utils.translation import gettext as _

from campaigns.commands import CommandRejectedError, CommandResult
from campaigns.slash_commands import CommandLine, SlashCommand
from campaigns.transactions import CommandContext
from chat.actions.drafts import require_literal_text
from chat.actions.oracles import MAX_TEXT_LENGTH, ask_oracle, roll_dice
from chat.actions.quick_rolls import create_quick_roll
from chat.syntax.commands import parse_dice_counts
from rulesets import engine
from rulesets.oracles.yes_no import parse_question

ROLL_COMMANDS = (SlashCommand.ROLL, SlashCommand.SECRET_ROLL, SlashCommand.ORACLE)


def run_roll_command(
    context: CommandContext, line: CommandLine, scene_uid: str, *, is_whisper: bool, has_image: bool
) -> CommandResult:
    is_secret = line.command == SlashCommand.SECRET_ROLL
    if not context.viewer.can_play:
        raise CommandRejectedError(_("Spectators only watch."))
    if has_image:
        raise CommandRejectedError(_("A roll cannot have an image."), field="text")
    if is_whisper and not is_secret:
        message = _("A roll cannot be whispered. “/secret 2d6” rolls for you and the GM only.")
        raise CommandRejectedError(message, field="text")
    # Rejects a whisper on a later line, which would otherwise become the label.
    require_literal_text(line.argument)
    text = " ".join(line.argument.split())
    if len(text) > MAX_TEXT_LENGTH:
        message = _("A roll’s text has at most %(most)d characters.") % {"most": MAX_TEXT_LENGTH}
        raise CommandRejectedError(message, field="text")
    if line.command == SlashCommand.ORACLE:
        chance, question = parse_question(text)
        return ask_oracle(context, question, chance, scene_uid, secret=False)
    if dice_counts := parse_dice_counts(text):
        _validate_quick_roll(dice_counts, is_secret)
        return create_quick_roll(context, scene_uid, *dice_counts)
    return roll_dice(context, text, scene_uid, is_secret)


def _validate_quick_roll(dice_counts: tuple[int, int], is_secret: bool) -> None:
    if is_secret:
        message = _("A quick roll cannot be secret. Give dice as in “/secret 2d6”.")
        raise CommandRejectedError(message, field="text")
    if max(dice_counts) > engine.MAX_DICE_COUNT:
        message = _("Give the dice for and against, up to %d each, as in “/roll 3 2”.")
        raise CommandRejectedError(message % engine.MAX_DICE_COUNT, field="text")
