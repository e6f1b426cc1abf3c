import contextlib
import copy
from functools import cached_property

from django.apps import apps
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from campaigns.cache import clear_cache
from tests.authorization.access_rules import LITERAL_ARGUMENTS, UID_FACTORIES
from tests.commands import CASES
from tests.commands.attendance import schedule_session
from tests.support.campaign import CampaignFixture
from tests.support.users import SeatClient

FIRST_CASES = list({case.command: case for case in reversed(CASES)}.values())


def list_routes(patterns=None, parent_arguments=()):
    """Yield the name and the argument names of every URL pattern."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        arguments = (*parent_arguments, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            yield from list_routes(entry.url_patterns, arguments)
        else:
            yield entry.name or str(entry.pattern), arguments


class AuthorizationFixture(CampaignFixture):
    """Adds the site owner, and values for every URL argument, to `CampaignFixture`."""

    @cached_property
    def owner(self):
        owner = SeatClient("Olive")
        owner.user.is_owner = True
        owner.user.save()
        return owner

    def create_uids(self, arguments):
        return {name: UID_FACTORIES[name](self) for name in arguments if name in UID_FACTORIES}

    def build_route_url(self, name, arguments, uids):
        if name == "next_session_calendar":
            schedule_session(self)
        values = (
            LITERAL_ARGUMENTS | uids | {"campaign": self.uid, "user_id": self.spectator.user.pk}
        )
        return reverse(name, kwargs={argument: values[argument] for argument in arguments})


def get_client(campaign, user_name):
    return (
        campaign.anonymous_client
        if user_name == "anonymous"
        else getattr(campaign, user_name).client
    )


@contextlib.contextmanager
def roll_back_changes(client=None):
    """Roll back the database, the cache and the cookies of `client` on exit."""
    cookies = client and copy.deepcopy(client.cookies)
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    clear_cache()
    if client:
        client.cookies = cookies


def rewind_files(fields):
    for value in fields.values():
        if hasattr(value, "seek"):
            value.seek(0)
    return fields


def post_command(client, campaign_uid, command, fields):
    """POST `command` as the HTTP fallback client does."""
    url = reverse("do", args=[campaign_uid, command])
    return client.post(url, rewind_files(fields), headers={"Command-Id": "b" * 20})


def dump_campaign_rows(campaign_uid):
    models = (model for model in apps.get_models() if hasattr(model, "campaign_id"))
    return [
        row
        for model in models
        for row in model.objects.filter(campaign__uid=campaign_uid).order_by("pk").values()
    ]
