"""Everything that the product registers is covered by the state machine, or exempt from it."""

from campaigns.commands import COMMANDS
from campaigns.components.registry import DIALOGS, PAGES
from tests.authorization.helpers import list_routes
from tests.confidentiality import surfaces
from tests.confidentiality.rules import RULES
from tests.confidentiality.rules.campaign import JOIN_LATE, REPLACE_HOLDER, RESTORE_CAMPAIGN


def test_every_command_has_rule():
    assert set(RULES) - {JOIN_LATE, REPLACE_HOLDER, RESTORE_CAMPAIGN} == set(COMMANDS)


def test_every_live_page_is_surface():
    assert set(surfaces.PAGES) == set(PAGES)


def test_every_dialog_is_surface():
    assert set(surfaces.DIALOGS) == set(DIALOGS)


def test_every_url_is_either_surface_or_exempt():
    route_names = {name for name, _arguments in list_routes()}
    assert sorted([*surfaces.URLS, *surfaces.EXEMPT_URLS]) == sorted(route_names)
