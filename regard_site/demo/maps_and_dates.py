"""A map with one pin that only the GM sees, and the dates of the timeline."""

from django.utils.translation import gettext as _

from campaigns.models import PlaySession
from journal.selectors.link_targets import resolve_link_name
from regard_site.demo import images
from regard_site.demo.driver import DemoCampaign


def create_map_page(demo: DemoCampaign) -> None:
    image_uid = demo.gm.run_command("page.upload", picture=images.generate_map_image())
    title = _("The Sill country")
    page_uid = demo.gm.run_command(
        "page.create", title=title, readers="table", text=f"![{title}](image:{image_uid})"
    )
    positions_by_name = {
        _("Saltmarket"): (170, 790),
        _("The rope bridge"): (420, 545),
        _("The north road"): (590, 420),
        _("The toll house"): (830, 170),
    }
    for name, (x, y) in positions_by_name.items():
        target_uid = _get_target_uid(demo, name)
        demo.gm.run_command("pin.add", page=page_uid, image=image_uid, target=target_uid, x=x, y=y)


def set_world_dates(demo: DemoCampaign) -> None:
    first, second = demo.gm.build_view_context().query_visible(PlaySession).order_by("number")
    for session, text, sort_key in (
        (first, _("The third day of thaw, 412"), "412-1-3"),
        (second, _("The fifth day of thaw, 412"), "412-1-5"),
    ):
        demo.gm.run_command("session.set_date", session=session.uid, text=text, sort_key=sort_key)
    for title, text, sort_key in (
        (_("Saltmarket"), _("Founded in 88"), ""),
        (_("The Margrave’s plan"), _("Spring 413"), "413-1"),
    ):
        page_uid = _get_target_uid(demo, title)
        demo.gm.run_command("page.set_date", page=page_uid, text=text, sort_key=sort_key)


def _get_target_uid(demo: DemoCampaign, name: str) -> str:
    targets, _heading = resolve_link_name(demo.gm.build_view_context(), name)
    return targets[0].uid
