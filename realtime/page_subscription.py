"""The server-side state of one open page, including the slots last sent to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from django.utils import translation

from campaigns.access import ViewContext, build_view_context
from campaigns.cache import Snapshot
from campaigns.components.base import Slot
from campaigns.components.registry import build_page_slots_or_not_found
from campaigns.language import get_campaign_language
from campaigns.models import generate_uid
from campaigns.visibility import Viewer
from realtime.delivery import Frame
from realtime.diffing import DomChange, diff_slots
from realtime.impersonation import UrlRewriter, build_url_rewriter
from realtime.rendering import Renderer, compute_digest


def build_sync_frame(
    slots: tuple[Slot, ...],
    client_digests: Mapping[str, str],
    renderer: Renderer,
    rewriter: UrlRewriter,
) -> Frame:
    """Return a frame with the current HTML of each slot whose digest is not in `client_digests`."""
    html_by_slot = {slot.id: renderer.render_slot(slot) for slot in slots}
    digests = {id: compute_digest(html) for id, html in html_by_slot.items()}
    changes = [
        ("fill", id, rewriter.rewrite_html(html))
        for id, html in html_by_slot.items()
        if client_digests.get(id) != digests[id]
    ]
    return {"changes": changes, "digests": digests}


@dataclass(eq=False)
class PageSubscription:
    campaign_uid: str
    seat_uid: str
    page: str
    params: Mapping[str, str]
    # `build_slots` sets the campaign's variant.
    language: str
    # Sends a frame, or closes the socket if given None. Thread-safe.
    send: Callable[[Frame | None], None]
    user_id: int | None = None
    session_key: str = ""
    client_digests: Mapping[str, str] = field(default_factory=dict)

    id: str = field(default_factory=generate_uid)
    revision: int = -1
    viewer: Viewer | None = None
    sent_slots: tuple[Slot, ...] = ()
    # See `realtime.dialogs`. The key is empty while no dialog is open.
    dialog_key: str = ""
    sent_dialog: Frame | None = None
    is_dialog_refresh_queued: bool = False

    @property
    def renderer(self) -> Renderer:
        return Renderer(self.campaign_uid, self.language)

    @property
    def rewriter(self) -> UrlRewriter:
        return build_url_rewriter(self.campaign_uid, self.params)

    def build_context(self, snapshot: Snapshot) -> ViewContext:
        return build_view_context(snapshot, self.seat_uid, self.params)

    def build_slots(self, snapshot: Snapshot) -> tuple[Slot, ...]:
        context = self.build_context(snapshot)
        self.viewer = context.viewer
        self.activate_language(snapshot)
        return build_page_slots_or_not_found(context, self.page)

    def activate_language(self, snapshot: Snapshot) -> None:
        """Set `language` to the campaign's variant, and leave it active."""
        language = get_campaign_language(snapshot, self.language)
        if language != self.language and self.sent_slots:
            # The variant changed, so equal components can have different HTML: resend every slot.
            self.sent_slots = ()
            self.client_digests = {}
        self.language = language
        _switch_language(language)

    def send_update(self, slots: tuple[Slot, ...], revision: int) -> None:
        """Send the changes since the last update. A change hidden from this seat sends no frame."""
        _switch_language(self.language)
        if not self.sent_slots:
            self.send(build_sync_frame(slots, self.client_digests, self.renderer, self.rewriter))
        elif changes := self._compute_changes(slots):
            if self.params.get("as"):
                changes = list(map(self.rewriter.rewrite_change, changes))
            self.send({"changes": changes})
        self.sent_slots = slots
        self.revision = revision

    def _compute_changes(self, slots: tuple[Slot, ...]) -> list[DomChange]:
        renderer = self.renderer
        pairs = zip(self.sent_slots, slots, strict=True)
        return [change for old, new in pairs for change in diff_slots(renderer, old, new)]


def _switch_language(language: str) -> None:
    """Most seats of a table have the same language, and activating one is slower than this test."""
    if translation.get_language() != language:
        translation.activate(language)
