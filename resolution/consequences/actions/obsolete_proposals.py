"""Closes the proposals whose truth was removed from its sheet."""

from typing import Any

from django.dispatch import receiver

from campaigns.signals import pre_commit
from campaigns.transactions import CommandContext
from campaigns.visibility import intersect_audiences
from resolution.bets.actions.event_logging import create_resolution_event
from resolution.bets.actions.guards import has_written
from resolution.choices import ConsequenceChange, ConsequenceState
from resolution.consequences.events import CONSEQUENCE_OBSOLETED
from resolution.data.consequences import ConsequenceData
from resolution.loaders.consequences import list_proposals
from resolution.models import Consequence
from sheets.character_data import CharacterData
from sheets.document.sheet import Secrecy
from sheets.loaders import get_characters, get_unredacted_sheet
from sheets.models import SheetVersion
from sheets.quotes import quote_name
from sheets.selectors.characters import get_secrecy_audience


@receiver(pre_commit)
def close_obsolete_proposals(context: CommandContext, **_kwargs: Any) -> None:
    """Run after any sheet change: an edit, an import, a restore or a consequence removes truths."""
    if not has_written(context, SheetVersion):
        return
    for proposal in list_proposals(context.snapshot):
        if proposal.change == ConsequenceChange.ADD:
            continue
        character = get_characters(context.snapshot)[proposal.character]
        entry = get_unredacted_sheet(context.snapshot, character.pk).find_entry(proposal.truth)
        if not entry or not entry.is_truth:
            _close_proposal(context, proposal, character)


def _close_proposal(
    context: CommandContext, proposal: ConsequenceData, character: CharacterData
) -> None:
    # The sheet no longer has the truth's secrecy, but the version that removed it does.
    version = SheetVersion.objects.filter(character=character.pk).latest("pk")
    secrecy = Secrecy(version.touched.get(proposal.truth, Secrecy.GM))
    truth_audience = get_secrecy_audience(context.snapshot, character, secrecy)
    context.update_row(Consequence, proposal.uid, state=ConsequenceState.DECLINED)
    create_resolution_event(
        context,
        proposal.resolution,
        CONSEQUENCE_OBSOLETED(name=quote_name(character.uid, proposal.name)),
        limited_to=intersect_audiences(proposal.audience, truth_audience),
        character=character.uid,
    )
