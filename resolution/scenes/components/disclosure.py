"""The dialog that lists what a wider audience would see of a resolution."""

from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component
from resolution.data.resolutions import ResolutionData
from resolution.selectors.balance import get_visible_balance
from resolution.selectors.bet_sources import iter_bet_sources


@dataclass(frozen=True)
class DisclosedResolution:
    focus: str
    outcomes: tuple[str, ...]
    names: tuple[str, ...]
    # The wording of each Bet, and whether its source is secret.
    bets: tuple[tuple[str, bool], ...]


@dataclass(frozen=True)
class DisclosureDialog(Component):
    template = "resolution/scenes/dialogs.html#disclosure"
    # The command's name and query string.
    command: str
    # The seats that gain access, or None for the whole table.
    new_seat_names: tuple[str, ...] | None
    resolutions: tuple[DisclosedResolution, ...]


def build_disclosed_resolution(
    context: ViewContext, resolution: ResolutionData
) -> DisclosedResolution:
    entries = get_visible_balance(context, resolution).entries
    sources = iter_bet_sources(context, resolution)
    secret_uids = {source.bet.uid for source in sources if source.secret}
    return DisclosedResolution(
        resolution.frame.focus,
        tuple(outcome for outcome in resolution.frame.outcomes if outcome),
        tuple(entry.viewpoint.name for entry in entries if entry.viewpoint.name),
        tuple((bet.wording, bet.uid in secret_uids) for entry in entries for bet in entry.bets),
    )
