"""Linked journal pages: two visible to everyone, one to its author, and one to the GM."""

from django.utils.translation import gettext as _

from journal.selectors.pages import get_journal_page
from regard_site.demo import images
from regard_site.demo.driver import DemoCampaign


def create_journal_pages(demo: DemoCampaign) -> None:
    _create_road_page(demo)
    _create_town_page(demo)
    demo.first_player.run_command(
        "page.create",
        title=_("What the letter says"),
        readers="author",
        text=_("Three lines, and a name that [[Orrin]] must never hear."),
    )
    demo.gm.run_command(
        "page.create",
        title=_("The Margrave’s plan"),
        readers="gm",
        folder=_("Plots"),
        text=_("Buy up the ferries, cut the bridge, and starve [[Saltmarket]] by spring."),
    )


def _create_town_page(demo: DemoCampaign) -> None:
    """Create a page with a callout, a GM's comment, a tag and an alias."""
    description = _(
        "A white town at the edge of the pans, where every debt is reckoned in sacks.\n\n"
        "The road north crosses the Sill by [[The rope bridge]]. [[Ysolde]] has kept it for "
        "eleven years."
    )
    callout = "> [!tip] {}\n> {}".format(_("Custom"), _("Never haggle before noon."))
    comment = "%%{}%%".format(_("The Margrave already owns half of these debts."))
    text = f"{description}\n\n{callout}\n\n{comment}"
    page_uid = demo.gm.run_command("page.create", title=_("Saltmarket"), readers="table", text=text)
    demo.gm.run_command(
        "page.describe",
        page=page_uid,
        folder=_("Places"),
        tags=_("town"),
        aliases=_("The White Town"),
    )


def _create_road_page(demo: DemoCampaign) -> None:
    """Create a page with an image, two authors, and a title change that keeps old links valid."""
    image_uid = demo.gm.run_command("page.upload", picture=images.generate_mountain_image())
    image_markdown = "![{}](image:{})".format(_("The mountains"), image_uid)
    original_text = _("Nine days from [[Saltmarket]] to the northern fairs.")
    page_uid = demo.gm.run_command(
        "page.create",
        title=_("The road"),
        folder=_("Places"),
        readers="table",
        text=f"{image_markdown}\n\n{original_text}",
    )
    edited_text = _("Twelve days from [[Saltmarket]] to the northern fairs, with mules.")
    base_version = get_journal_page(demo.second_player.build_view_context(), page_uid).version_uid
    edited_fields = {"title": _("The north road"), "text": f"{image_markdown}\n\n{edited_text}"}
    demo.second_player.run_command("page.edit", page=page_uid, base=base_version, **edited_fields)
