"""Interprets what was typed in the composer: its slash command, its voice and its recipients."""

import re
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from campaigns.access import ViewContext
from campaigns.commands import CommandRejectedError
from campaigns.normalization import compute_name_key
from campaigns.slash_commands import (
    COMMAND_NAMES,
    CommandLine,
    SlashCommand,
    escape_leading_slash,
    has_whisper_line,
    parse_command_line,
)
from chat.selectors.addressees import list_addressees, list_gm_seat_uids
from chat.selectors.voices import Voice
from chat.syntax.attempts import parse_attempt_action
from chat.syntax.commands import format_emote
from chat.syntax.names import Addressee, NameIndex, list_recipient_matches
from sheets.selectors.characters import list_own_characters

# Allow a space before the colon (French typography) and any case (mobile autocapitalization).
_ASIDE_PREFIX_PATTERN = re.compile(r"off\s?:\s*", re.IGNORECASE)
_INFINITIVE_MARKER_PATTERN = re.compile(r"\A(?:to\s+|de\s+|d['’])", re.IGNORECASE)
_MAX_ECHOED_NAME_LENGTH = 30


@dataclass(frozen=True)
class Draft:
    text: str
    voice: str
    character_uid: str
    recipient_uids: tuple[str, ...]
    is_attempt: bool = False


def interpret_draft(context: ViewContext, draft: Draft) -> Draft:
    """Apply the command or the prefix of `draft.text`. Neither can widen a whisper's audience."""
    if line := parse_command_line(draft.text):
        draft = _apply_command(context, draft, line)
    elif (prefix := _ASIDE_PREFIX_PATTERN.match(draft.text)) and draft.voice != Voice.WHISPER:
        if prefix.end() == len(draft.text):
            raise CommandRejectedError(_("Write your aside after “off:”."), field="text")
        text = require_literal_text(draft.text[prefix.end() :])
        draft = replace(draft, voice=Voice.ASIDE, text=text)
    else:
        draft = replace(draft, text=require_literal_text(draft.text))
    if draft.voice == Voice.ATTEMPT:
        return _convert_to_attempt(context, draft)
    is_typed_attempt = parse_attempt_action(draft.text) is not None
    return replace(
        draft, is_attempt=draft.is_attempt or (is_typed_attempt and _can_try(context, draft))
    )


def require_literal_text(text: str) -> str:
    """Reject a command where none is run, because its author may expect a whisper."""
    if line := parse_command_line(text):
        message = _("“/%(name)s” cannot be used here. To start a text with a slash, type two.")
        raise _build_command_error(message, line)
    if has_whisper_line(text):
        message = _("A whisper must be a post of its own, so nothing was sent.")
        raise CommandRejectedError(message, field="text")
    return escape_leading_slash(text)


def _apply_command(context: ViewContext, draft: Draft, line: CommandLine) -> Draft:
    if line.command is None:
        message = _(
            "“/%(name)s” is not a command, so nothing was sent. "
            "To start a text with a slash, type two."
        )
        raise _build_command_error(message, line)
    text = line.argument
    if line.command == SlashCommand.WHISPER:
        recipient_uids, text = _parse_recipients(context, line.argument)
        draft = replace(draft, voice=Voice.WHISPER, recipient_uids=recipient_uids)
    elif line.command == SlashCommand.GM:
        recipient_uids = tuple(sorted(list_gm_seat_uids(context)))
        draft = replace(draft, voice=Voice.WHISPER, recipient_uids=recipient_uids)
    draft = replace(draft, text=require_literal_text(text))
    if line.command == SlashCommand.ATTEMPT:
        return _convert_to_attempt(context, draft)
    if line.command == SlashCommand.EMOTE:
        return replace(_use_story_voice(context, draft), text=format_emote(draft.text))
    if line.command == SlashCommand.ASIDE and draft.voice != Voice.WHISPER:
        return replace(draft, voice=Voice.ASIDE)
    return draft


def _parse_recipients(context: ViewContext, argument: str) -> tuple[tuple[str, ...], str]:
    """Return the seats that `argument` names, and the message after the name."""
    gm_seat_uids = list_gm_seat_uids(context)
    gm_aliases = [Addressee(name, gm_seat_uids) for name in COMMAND_NAMES[SlashCommand.GM]]
    matches = list_recipient_matches(argument, NameIndex([*list_addressees(context), *gm_aliases]))
    if not matches:
        message = _("No seat or character has that name, so nothing was sent.")
        raise CommandRejectedError(message, field="text")
    addressees = {addressee for match in matches for addressee in match.addressees}
    if len({addressee.seat_uids for addressee in addressees}) > 1:
        message = _(
            "That name is ambiguous (%(names)s), so nothing was sent. "
            "Put it in quotation marks, or choose the Whisper voice."
        )
        names = ", ".join(sorted(addressee.name for addressee in addressees))
        raise CommandRejectedError(message % {"names": names}, field="text")
    return tuple(sorted(addressees.pop().seat_uids)), matches[-1].message


def _convert_to_attempt(context: ViewContext, draft: Draft) -> Draft:
    if not context.viewer.can_play:
        raise CommandRejectedError(_("Spectators only watch."))
    text = draft.text
    if text and parse_attempt_action(text) is None:
        action = _INFINITIVE_MARKER_PATTERN.sub("", text)
        if compute_name_key(action).startswith(tuple("aeiouy")):
            text = pgettext("before a vowel", "I try to %(action)s") % {"action": action}
        else:
            text = _("I try to %(action)s") % {"action": action}
    return replace(_use_story_voice(context, draft), text=text, is_attempt=bool(text))


def _use_story_voice(context: ViewContext, draft: Draft) -> Draft:
    """Speak as the selected character, unless that would name one that the composer hides."""
    if draft.voice == Voice.WHISPER:
        return draft
    is_selector_shown = draft.voice in (Voice.CHARACTER, Voice.ATTEMPT)
    if draft.character_uid and (is_selector_shown or is_own_public_character(context, draft)):
        return replace(draft, voice=Voice.CHARACTER)
    return replace(draft, voice=Voice.NARRATION)


def is_own_public_character(context: ViewContext, draft: Draft) -> bool:
    return any(
        character.uid == draft.character_uid and not character.hidden
        for character in list_own_characters(context)
    )


def _can_try(context: ViewContext, draft: Draft) -> bool:
    """A GM who writes "I try to" out of character is not asking for a resolution."""
    if draft.voice == Voice.ASIDE or not context.viewer.can_play:
        return False
    return draft.voice == Voice.CHARACTER or not context.viewer.is_gm


def _build_command_error(message: str, line: CommandLine) -> CommandRejectedError:
    name = line.name[:_MAX_ECHOED_NAME_LENGTH]
    return CommandRejectedError(message % {"name": name}, field="text")
