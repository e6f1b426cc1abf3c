"""Base forms and fields shared by resolution commands."""

from typing import Any

from django import forms
from django.utils.translation import gettext

from campaigns.fields import MultilineField, SingleLineField, UidField
from campaigns.slash_commands import parse_command_line
from resolution.pasted_lists import parse_list_items
from rulesets import engine
from sheets.document.markdown.parser import SINGLE_LINE_BULLET_PATTERN

MAX_BET_WORDING_LENGTH = 500


def validate_bet_wording(wording: str) -> None:
    """A whisper typed in the wrong field would otherwise become a public Bet."""
    line = parse_command_line(wording)
    if line and (line.command or line.name.isalnum()):
        message = gettext("No Bet was placed: type “%(command)s” under the story instead.")
        raise forms.ValidationError(message % {"command": f"/{line.name}"[:30]})


class BetWordingField(SingleLineField):
    default_validators = [validate_bet_wording]

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(MAX_BET_WORDING_LENGTH, **kwargs)


class BetListField(MultilineField):
    """Parses one Bet per line. In a single line, a leading number or long dash is kept."""

    def __init__(self, **kwargs: Any) -> None:
        # Twice the length of the longest valid list, to allow for markers and indentation.
        super().__init__(2 * engine.MAX_DICE_COUNT * MAX_BET_WORDING_LENGTH, **kwargs)

    def clean(self, value: Any) -> list[str]:
        text = super().clean(value)
        if "\n" in text or SINGLE_LINE_BULLET_PATTERN.fullmatch(text):
            wordings = parse_list_items(text)
        else:
            wordings = [" ".join(text.split())] if text else []
        if len(wordings) > engine.MAX_DICE_COUNT:
            message = gettext("No Bet was placed: a list holds at most %(most)d, not %(count)d.")
            raise forms.ValidationError(
                message % {"most": engine.MAX_DICE_COUNT, "count": len(wordings)}
            )
        for wording in wordings:
            validate_bet_wording(wording)
            if len(wording) > MAX_BET_WORDING_LENGTH:
                message = gettext("“%(start)s…” is longer than the %(limit)d characters of a Bet.")
                raise forms.ValidationError(
                    message % {"start": wording[:30], "limit": MAX_BET_WORDING_LENGTH}
                )
        return wordings


class SideField(forms.TypedChoiceField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(choices=[(side, side) for side in engine.SIDES], coerce=int, **kwargs)


class ResolutionForm(forms.Form):
    resolution = UidField()


class ContributionForm(ResolutionForm):
    contribution = UidField()


class BetUidForm(ResolutionForm):
    bet = UidField()
