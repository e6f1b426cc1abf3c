"""Components for writing a consequence and for answering the GM's proposal."""

from dataclasses import dataclass

from django.http import Http404
from django.utils.translation import gettext as _

from campaigns.access import ViewContext, require_found, require_gm
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog, register_panel
from resolution.choices import MANUAL_CHANGE_CHOICES
from resolution.data.consequences import ConsequenceData
from resolution.data.resolutions import ResolutionData
from resolution.selectors.consequences import get_proposal, list_own_proposals, requires_consent
from resolution.selectors.resolutions import get_resolution
from resolution.selectors.scene_truths import WORLD_SCOPE, list_visible_scene_truths
from sheets.selectors.characters import can_control, get_sheet, list_visible_characters


@dataclass(frozen=True)
class ConsequenceDialog(Component):
    template = "resolution/consequences/consequence.html#dialog"
    resolution: str
    target_kind: str
    truths: tuple[tuple[str, str], ...]
    character: str = ""
    name: str = ""
    chapters: tuple[str, ...] = ()
    is_proposal: bool = False
    trace: str = ""
    change: str = "add"
    chapter: str = ""
    wording: str = ""

    changes = MANUAL_CHANGE_CHOICES


@dataclass(frozen=True)
class SheetPickerDialog(Component):
    template = "resolution/consequences/consequence.html#sheets"
    resolution: str
    sheets: tuple[tuple[str, str, bool], ...]


@dataclass(frozen=True)
class ProposalNotice(Component):
    template = "resolution/consequences/consequence.html#proposal"
    consequence: ConsequenceData


@dataclass(frozen=True)
class RewordProposalDialog(ProposalNotice):
    template = "resolution/consequences/consequence.html#reword"


@register_dialog("consequence")
def build_consequence_dialog(context: ViewContext) -> ConsequenceDialog:
    resolution = get_resolution(context, context.get_param("resolution"))
    if context.get_param("character"):
        return _build_sheet_consequence_dialog(context, resolution, context.get_param("character"))
    require_gm(context)
    target_kind = "scene" if context.get_param("place") == "scene" else "world"
    scene_uid = require_found(resolution.scene).uid if target_kind == "scene" else WORLD_SCOPE
    truths = tuple(
        (truth.uid, truth.wording) for truth in list_visible_scene_truths(context, scene_uid)
    )
    return ConsequenceDialog("consequence", resolution.uid, target_kind, truths)


def _build_sheet_consequence_dialog(
    context: ViewContext, resolution: ResolutionData, character_uid: str
) -> ConsequenceDialog:
    if not can_control(context, character_uid):
        raise Http404
    sheet = get_sheet(context, character_uid)
    trace = context.get_param("trace")
    chapter, wording = _get_trace_defaults().get(trace, (_("Traces"), ""))
    # A departing spirit is one of the bound spirits, so list those truths first.
    chapter_truths = [
        truth
        for sheet_chapter in sheet.chapters
        if sheet_chapter.title == chapter
        for truth in sheet_chapter.truths
    ]
    is_departure = trace == "departing_spirit" and chapter_truths
    truths = dict.fromkeys([*chapter_truths, *sheet.truths] if is_departure else sheet.truths)
    return ConsequenceDialog(
        "consequence",
        resolution=resolution.uid,
        target_kind="sheet",
        truths=tuple((truth.id, truth.wording) for truth in truths),
        character=character_uid,
        name=sheet.name,
        chapters=tuple(
            sheet_chapter.title
            for sheet_chapter in sheet.chapters
            if sheet_chapter.title and not sheet_chapter.secrecy
        ),
        is_proposal=requires_consent(context, character_uid, resolution.audience),
        trace=trace if trace in _get_trace_defaults() else "",
        change="remove" if is_departure else "add",
        chapter=chapter,
        wording=wording,
    )


def _get_trace_defaults() -> dict[str, tuple[str, str]]:
    """Return the default chapter title and wording for each kind of trace."""
    return {
        "attachment": (_("Attachments"), _("Attached to this world")),
        "bound_spirit": (_("Spirits"), _("A spirit is bound to me")),
        "departing_spirit": (_("Spirits"), _("A spirit has left me")),
        "breach": (_("Breach"), _("Chaos has found a way in")),
    }


@register_dialog("other-sheets")
def build_sheet_picker_dialog(context: ViewContext) -> SheetPickerDialog:
    require_gm(context)
    resolution = get_resolution(context, context.get_param("resolution"))
    sheets = tuple(
        (character.uid, character.name, character.hidden)
        for character in list_visible_characters(context)
        if not character.retired
    )
    return SheetPickerDialog("sheets", resolution.uid, sheets)


@register_panel("notices", 40)
def build_proposal_notice(context: ViewContext) -> ProposalNotice | None:
    """Show one proposal at a time, on every page, because its resolution may already be settled."""
    proposals = list_own_proposals(context)
    if not proposals:
        return None
    return ProposalNotice(f"proposal-{proposals[0].uid}", proposals[0])


@register_dialog("proposal")
def build_reword_proposal_dialog(context: ViewContext) -> RewordProposalDialog:
    return RewordProposalDialog("reword", get_proposal(context, context.get_param("consequence")))
