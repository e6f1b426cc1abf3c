"""`regard serve` must not start when a resource limit is not in effect."""

import inspect
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.management import CommandError

from regard_site.server import limit_checks
from regard_site.server.body_limits import SizeLimitedHTTPFactory, SizeLimitedRequest
from regard_site.server.socket_limits import BoundedWebSocketProtocol
from tooling.harness.processes import find_free_port
from tooling.harness.temporary_site import TemporarySite

from daphne.http_protocol import HTTPFactory  # isort: skip
from daphne.ws_protocol import WebSocketFactory, WebSocketProtocol  # isort: skip

ROOT = Path(__file__).parents[2]
REQUIREMENTS = [
    pytest.param(limit_name, library_class, name, id=f"{library_class.__name__}.{name}")
    for limit_name, names_by_class in limit_checks.REQUIRED_ATTRIBUTES.items()
    for library_class, names in names_by_class.items()
    for name in names
]


def remove_attribute(monkeypatch, library_class, name):
    for base in library_class.__mro__:
        if name in vars(base):
            monkeypatch.delattr(base, name)
        instance_attributes = vars(base).get("__static_attributes__", ())
        if name in instance_attributes:
            monkeypatch.setattr(base, "__static_attributes__", {*instance_attributes} - {name})


@pytest.mark.parametrize(("limit_name", "library_class", "name"), REQUIREMENTS)
def test_attribute_check_names_limit_when_attribute_is_missing(
    monkeypatch, limit_name, library_class, name
):
    limit_checks.check_library_attributes()
    remove_attribute(monkeypatch, library_class, name)
    with pytest.raises(CommandError, match=f"{re.escape(limit_name)}: .* has no '{name}'"):
        limit_checks.check_library_attributes()


@pytest.mark.parametrize(
    "subclass", [SizeLimitedRequest, SizeLimitedHTTPFactory, BoundedWebSocketProtocol]
)
def test_required_attributes_include_every_overridden_method(subclass):
    base = subclass.__base__
    overridden_names = {
        name
        for name, value in vars(subclass).items()
        if inspect.isfunction(value) and hasattr(base, name) and not name.startswith("__")
    }
    required_names = {
        name
        for names_by_class in limit_checks.REQUIRED_ATTRIBUTES.values()
        for name in names_by_class.get(base, [])
    }
    assert overridden_names
    assert overridden_names <= required_names


@pytest.fixture
def installed():
    """The arguments of `check_installed_limits`, with every limit installed."""
    websocket_factory = WebSocketFactory(None)
    websocket_factory.protocol = BoundedWebSocketProtocol
    websocket_factory.setProtocolOptions(maxMessagePayloadSize=2**20, maxFramePayloadSize=2**20)
    port = SimpleNamespace(factory=SizeLimitedHTTPFactory(None))
    limit_checks.check_installed_limits(port, websocket_factory)
    return SimpleNamespace(port=port, websocket_factory=websocket_factory)


def test_installation_check_rejects_default_http_factory(installed):
    installed.port.factory = HTTPFactory(None)
    with pytest.raises(CommandError, match=r"request body size limit: .* builds WebRequest"):
        limit_checks.check_installed_limits(**vars(installed))


def test_installation_check_rejects_default_websocket_protocol(installed):
    installed.websocket_factory.protocol = WebSocketProtocol
    with pytest.raises(CommandError, match=r"queued message limit and the .* unread byte limit"):
        limit_checks.check_installed_limits(**vars(installed))


@pytest.mark.parametrize("option", limit_checks.MESSAGE_SIZE_OPTIONS)
def test_installation_check_rejects_disabled_size_option(installed, option):
    installed.websocket_factory.setProtocolOptions(**{option: 0})
    with pytest.raises(CommandError, match=f"message size limit: {option} is 0, not 1048576"):
        limit_checks.check_installed_limits(**vars(installed))


def test_installation_check_rejects_size_option_unknown_to_autobahn(installed, monkeypatch):
    monkeypatch.setattr(WebSocketProtocol, "CONFIG_ATTRS", [])
    with pytest.raises(CommandError, match="message size limit: autobahn has no option"):
        limit_checks.check_installed_limits(**vars(installed))


@pytest.mark.parametrize(
    ("patch", "expected_message"),
    [
        pytest.param(
            "del server.Server.handle_reply",
            "HTTP response buffer limit (backpressure): daphne.server.Server has no 'handle_reply'",
            id="hook-removed",
        ),
        pytest.param(
            "server.serverFromString = lambda *_: mock.Mock()",
            "request body size limit: Daphne did not call listen_success",
            id="hook-not-called",
        ),
        pytest.param(
            "server.HTTPFactory.doStart = mock.Mock(side_effect=[None, TypeError()])",
            "request body size and WebSocket limits: TypeError()",
            id="hook-raises",
        ),
        pytest.param(
            "server.WebSocketFactory.setProtocolOptions = mock.Mock()",
            "WebSocket message size limit: maxMessagePayloadSize is 0",
            id="option-ignored",
        ),
    ],
)
def test_serve_exits_without_greeting_when_limit_is_not_installed(patch, expected_message):
    script = (
        "from unittest import mock; from daphne import server; from regard_site.cli import main; "
        f"{patch}; main()"
    )
    with TemporarySite([sys.executable, "-c", script], PYTHONPATH=str(ROOT)) as site:
        result = site.run_cli("serve", "--port", find_free_port())
    assert result.returncode == 1
    assert f"Cannot install the {expected_message}" in result.stderr
    assert "Traceback" not in result.stderr
    assert "Regard Online is at" not in result.stdout
