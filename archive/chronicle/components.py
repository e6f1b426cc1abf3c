"""The correction dialog, the panel that finishes a campaign, and a result's details."""

from dataclasses import dataclass

from archive.chronicle.selectors.replay import ReplayStep, build_replay_steps
from archive.chronicle.selectors.resolution_cards import (
    ResolutionCard,
    RollSummary,
    build_table_card,
)
from campaigns.access import ViewContext, require_gm
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog, register_panel
from campaigns.selectors import get_campaign
from resolution.results.components.cards import DETAILS_REGION
from resolution.selectors.resolutions import get_resolution


@dataclass(frozen=True)
class CorrectionDialog(Component):
    template = "archive/chronicle/controls.html#correction_dialog"
    entry: str


@dataclass(frozen=True)
class FinishCampaignPanel(Component):
    template = "archive/chronicle/controls.html#finish_campaign_panel"
    is_finished: bool


@register_dialog("correction")
def build_correction_dialog(context: ViewContext) -> CorrectionDialog:
    require_gm(context)
    return CorrectionDialog("corrector", context.get_param("entry"))


@register_panel("settings", 70)
def build_finish_campaign_panel(context: ViewContext) -> FinishCampaignPanel:
    return FinishCampaignPanel("campaign-ending", get_campaign(context.snapshot).read_only)


@dataclass(frozen=True)
class ResultDetails(Component):
    template = "archive/chronicle/result_details.html"
    card: ResolutionCard

    @property
    def replays(self) -> list[tuple[RollSummary, list[ReplayStep]]]:
        outcomes = self.card.frame.outcomes
        return [(roll, list(build_replay_steps(roll, outcomes))) for roll in self.card.rolls]


@register_panel(DETAILS_REGION, 10)
def build_result_details(context: ViewContext) -> ResultDetails:
    resolution = get_resolution(context, context.get_param("past"))
    return ResultDetails("result-details", build_table_card(context, resolution))
