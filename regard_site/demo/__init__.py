"""A fictional campaign, created through the real commands, with random dice."""

from django.utils.translation import gettext as _

from accounts.models import User
from notifications.inbox.scanning import scan_campaign
from regard_site.demo import characters, first_session, journal, maps_and_dates, second_session
from regard_site.demo.driver import DemoCampaign


def create_demo_campaign(gm_user: User | None = None) -> DemoCampaign:
    demo = DemoCampaign(_("The Salt Road"), gm_user)
    cast = characters.create_rules_and_characters(demo)
    journal.create_journal_pages(demo)
    first_session.play_first_session(demo, cast)
    second_session.start_second_session(demo, cast)
    maps_and_dates.create_map_page(demo)
    maps_and_dates.set_world_dates(demo)
    # A server that starts later would take these events for imported ones, and fill no inbox.
    scan_campaign(demo.gm.seat.campaign_id, demo.uid)
    return demo
