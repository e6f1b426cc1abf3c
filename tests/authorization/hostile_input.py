"""Hostile input in any field must be escaped and must not cause a server error.

This takes a minute or two, so it is collected only by `make test-hostile`.
"""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from django import forms
from django.db import connection
from django.http import QueryDict
from django.urls import Resolver404, resolve

from accounts.actions import create_reset_link, create_sign_up_link
from campaigns.access import ViewContext
from campaigns.commands import COMMANDS, CommandRejectedError
from exports.progress import ignore_progress
from tests.authorization import access_rules
from tests.authorization.helpers import (
    FIRST_CASES,
    AuthorizationFixture,
    get_client,
    list_routes,
    rewind_files,
    roll_back_changes,
)
from tests.invariants.crawler import crawl_campaign

# Short enough to fit in a name field.
MARKUP = '"><x-evil>{{"qz"|add:"xj"}}%(a)s{0}\u202e\u200f![](//a.test/)'
HOSTILE_VALUES = [MARKUP, "a\0b", "W" * 5000, "9" * 30, "-1", "²"]
EXTERNAL_RESOURCE_PATTERN = re.compile(
    r"<(?:script|img|link|iframe|source|video|audio|use)\b[^>]*\s(?:src|href)=\"(?:\w+:)?//(?!127\.0\.0\.1)"
)


@pytest.fixture
def campaign(db, caplog):
    def reject_nul(execute, sql, params, many, context):
        """Reject NUL as PostgreSQL does, so that the same bugs surface on SQLite."""
        assert not any(
            isinstance(value, str) and ("\0" in value or "\\u0000" in value)
            for value in params or ()
        )
        return execute(sql, params, many, context)

    with connection.execute_wrapper(reject_nul):
        yield AuthorizationFixture()
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]


@pytest.fixture(autouse=True)
def run_import_jobs_inline(monkeypatch):
    """A supervising thread could not see the rows of the test's transaction."""
    monkeypatch.setattr(
        "exports.views.import_reports.start_job", lambda job, function: function(ignore_progress)
    )


@pytest.fixture
def accessed_params(monkeypatch):
    """The parameter names that views have read from a query or form, collected automatically."""
    names = set()

    def wrap_accessor(method):
        return lambda self, name, *args, **kwargs: (
            names.add(name) or method(self, name, *args, **kwargs)
        )

    for owner_class, method_name in [
        (QueryDict, "__getitem__"),
        (QueryDict, "getlist"),
        (ViewContext, "get_param"),
    ]:
        monkeypatch.setattr(
            owner_class, method_name, wrap_accessor(getattr(owner_class, method_name))
        )
    return names


def assert_content_safe(content, failure_message):
    if isinstance(content, str) and content.lstrip().startswith("<"):
        assert "<x-evil" not in content, failure_message
        assert "qzxj" not in content, failure_message
        assert not EXTERNAL_RESOURCE_PATTERN.search(content), failure_message


def assert_request_safe(client, method, url, data):
    with roll_back_changes(client):
        response = getattr(client, method)(url, data)
        assert response.status_code < 500, (url, data)
        if not response.streaming:
            assert_content_safe(response.content.decode(errors="replace"), (url, data))


def is_command_accepted(author, command, fields):
    try:
        author.run_command(command, **rewind_files(fields))
    except CommandRejectedError:
        return False
    return True


@pytest.mark.parametrize("case", FIRST_CASES, ids=str)
def test_command_fields_handle_hostile_input(campaign, case):
    author, fields = case.arrange(campaign)
    hostile_fields = {}
    for name, field in COMMANDS[case.command].form(QueryDict()).fields.items():
        for text in [] if isinstance(field, forms.FileField) else HOSTILE_VALUES:
            with roll_back_changes():
                if not is_command_accepted(author, case.command, fields | {name: text}):
                    continue
                if text == MARKUP and isinstance(field, forms.CharField):
                    hostile_fields[name] = text
                elif not isinstance(field, forms.CharField | forms.BooleanField):
                    assert author.client.get(campaign.build_url("table")).status_code < 500
    if hostile_fields:
        assert is_command_accepted(author, case.command, fields | hostile_fields)
        for url, (status, _, content) in crawl_campaign(campaign, author).items():
            assert status < 500, url
            assert_content_safe(content, url)


def fuzz_parameters(client, method, url, accessed_params, valid_fields=()):
    path, params = urlsplit(url).path, dict(parse_qsl(urlsplit(url).query)) | dict(valid_fields)
    accessed_params.clear()
    assert_request_safe(client, method, path, params)
    for name in sorted(accessed_params | set(params)):
        for text in HOSTILE_VALUES:
            assert_request_safe(client, method, path, params | {name: text})


@pytest.mark.parametrize(
    ("name", "arguments"), list(list_routes()), ids=[name for name, _ in list_routes()]
)
def test_url_parameters_handle_hostile_input(campaign, accessed_params, name, arguments):
    url = campaign.build_route_url(name, arguments, campaign.create_uids(arguments))
    client = get_client(campaign, (*access_rules.URLS[name], "anonymous")[0])
    for method in ("get", "post"):
        fuzz_parameters(client, method, url, accessed_params)


def test_anonymous_forms_handle_hostile_input(campaign, accessed_params):
    invite_url = campaign.gm.run_command("invite.create", role="player", days=7).dialog.url
    valid_fields = {"name": "Nia", "username": "nia", "password": "a long walk north"}
    for url in [
        "/sign-in/",
        create_sign_up_link(),
        create_reset_link(campaign.gm.user),
        invite_url,
    ]:
        fuzz_parameters(campaign.anonymous_client, "post", url, accessed_params, valid_fields)


def test_link_and_dialog_parameters_handle_hostile_input(campaign, accessed_params):
    campaign.create_uids(access_rules.UID_FACTORIES)
    urls_by_signature = {}
    for url, (_, _, content) in crawl_campaign(campaign, campaign.gm).items():
        assert_content_safe(content, url)
        parts = urlsplit(url)
        try:
            match = resolve(parts.path)
        except Resolver404:
            pytest.fail(f"{url} matches no URL pattern")
        if parts.query or "dialog" in match.kwargs:
            urls_by_signature[
                match.route, match.kwargs.get("dialog"), *dict(parse_qsl(parts.query))
            ] = url
    assert len(urls_by_signature) > 20
    for url in urls_by_signature.values():
        fuzz_parameters(campaign.gm.client, "get", url, accessed_params)
