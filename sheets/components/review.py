"""The notice that tells a player that the GM edited their sheet."""

from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.registry import register_panel
from campaigns.selectors import get_campaign
from sheets.selectors.characters import list_visible_characters
from sheets.selectors.review import iter_unreviewed_edits


@dataclass(frozen=True)
class SheetEditNotice(Component):
    template = "sheets/edit_notice.html"
    character: str
    name: str
    version: str


@register_panel("notices", 45)
def build_sheet_edit_notice(context: ViewContext) -> SheetEditNotice | None:
    """Show one sheet at a time, on every page."""
    if get_campaign(context.snapshot).read_only:
        return None
    for character in list_visible_characters(context):
        if not character.is_played_by(context.viewer):
            continue
        if edit := next(iter_unreviewed_edits(context, character), None):
            notice_id = f"sheet-edited-{character.uid}"
            return SheetEditNotice(notice_id, character.uid, character.name, edit.version_uid)
    return None
