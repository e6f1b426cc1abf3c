"""Checks WCAG 2.2 AA in both themes, and the phone layout, in every state that `PageTraversal`
opens.
"""

from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT

from campaigns.components.registry import DIALOGS
from tests.authorization.helpers import list_routes
from tests.browser.conftest import DESKTOP_OPTIONS, PHONE_OPTIONS
from tests.browser.page_traversal import PageTraversal

LAYOUT_CHECK_SCRIPT = (Path(__file__).parent / "fit.js").read_text()
WCAG_TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
AXE_RUN_SCRIPT = """async (runOnly) => {
  // The table's side columns are slow to check and rarely change, so skip parts already checked.
  const key = (part) => runOnly + part.outerHTML;
  const parts = [...document.querySelectorAll(".table-truths > *, .entry")];
  const exclude = parts.filter((part) => sessionStorage.getItem(key(part)));
  const dialog = document.querySelector("dialog[open]");
  if (!dialog) for (const part of parts) sessionStorage.setItem(key(part), "checked");
  const options = { runOnly, preload: false, selectors: false, reporter: "no-passes" };
  const { violations } = await axe.run(dialog ?? { exclude }, options);
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""
# Downloads, redirects, and responses to forms or scripts.
NON_PAGE_URL_NAMES = """
    overlay_live
    healthz do live dialog image bookmark waiting link_names demo restore_campaign chronicle_entry
    inbox_unread push_subscription service_worker
    next_session_calendar save_email
    journal_preview prism_preview sheet_preview
    sheet_export download_archive download_book download_pdf download_pack download_markdown
    import_apply import_share import_undo
    transfer_progress import_begin import_chunk import_finish sign_out_device
    owner_sign_up owner_invite owner_revoke owner_reset owner_suspend
    owner_assign_gm owner_close_public_link owner_create_backup
    revoke_token api_openapi api_run_command api_stream_events api_search_campaign
    api_get_campaign api_get_character api_get_page api_get_resolution api_get_scene
    api_list_characters api_list_events api_list_pages api_list_resolutions api_list_scenes
"""


class AccessibilityChecker:
    def __init__(self, page):
        self.page, self.cdp_session = page, page.context.new_cdp_session(page)
        self.is_phone = False
        page.add_init_script(AXE_SCRIPT)

    def list_violations(self, is_dialog):
        """Resizing is slow, so start at the current viewport size, and check dialogs only at phone
        size.
        """
        if is_dialog:
            return self.check_phone_layout() + self.run_axe()
        if self.is_phone:
            violations = self.check_phone_layout()
            self.emulate_device(DESKTOP_OPTIONS)
            return violations + self.run_axe()
        return self.run_axe() + self.check_phone_layout()

    def run_axe(self):
        violations = self.page.evaluate(AXE_RUN_SCRIPT, WCAG_TAGS)
        self.page.emulate_media(color_scheme="dark")
        violations += [
            f"dark {violation}"
            for violation in self.page.evaluate(AXE_RUN_SCRIPT, ["color-contrast"])
        ]
        self.page.emulate_media(color_scheme="light")
        return violations

    def check_phone_layout(self):
        if not self.is_phone:
            self.emulate_device(PHONE_OPTIONS)
        return self.page.evaluate(LAYOUT_CHECK_SCRIPT)

    def emulate_device(self, device):
        self.is_phone = device is PHONE_OPTIONS
        self.page.set_viewport_size(device["viewport"])
        self.cdp_session.send("Emulation.setTouchEmulationEnabled", {"enabled": self.is_phone})


def test_pages_and_dialogs_pass_axe_and_phone_layout_checks(campaign, server, open_page):
    page = open_page(None, reduced_motion="reduce")
    checker, traversal = AccessibilityChecker(page), PageTraversal(campaign, server, page)

    first_state_by_violation = {}
    for state in traversal:
        for violation in checker.list_violations(state.startswith("dialog")):
            first_state_by_violation.setdefault(violation, state)

    assert not first_state_by_violation, "\n".join(
        f"{state}: {violation}" for violation, state in first_state_by_violation.items()
    )
    pages = {name for name, _ in list_routes()} - set(NON_PAGE_URL_NAMES.split())
    assert not pages - traversal.visited_url_names, "PageTraversal does not open these URL names"
    assert not set(DIALOGS) - traversal.opened_dialog_names, (
        "PageTraversal does not open these dialogs"
    )
