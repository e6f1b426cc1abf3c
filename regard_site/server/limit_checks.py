"""Startup checks of the resource limits, which depend on Daphne, Twisted and autobahn internals.

When a library renames a hook, the override is no longer called and nothing else reports it.
"""

from typing import Any, NoReturn

# Must be first: importing it installs the Twisted reactor that later imports use.
from daphne.server import Server  # isort: skip
from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.ws_protocol import WebSocketProtocol
from django.core.management import CommandError
from twisted.internet import tcp
from twisted.web.http import HTTPChannel

from regard_site.server.body_limits import SizeLimitedRequest
from regard_site.server.socket_limits import MAX_MESSAGE_BYTES, BoundedWebSocketProtocol

BODY_SIZE = "request body size limit"
MESSAGE_SIZE = "WebSocket message size limit"
QUEUED_MESSAGES = "WebSocket queued message limit"
UNREAD_BYTES = "WebSocket unread byte limit"
BACKPRESSURE = "HTTP response buffer limit (backpressure)"
SHUTDOWN = "shutdown time limit"

MESSAGE_SIZE_OPTIONS = ["maxMessagePayloadSize", "maxFramePayloadSize"]

# For each limit, the library attributes that this package overrides, assigns or reads.
REQUIRED_ATTRIBUTES: dict[str, dict[type, list[str]]] = {
    BODY_SIZE: {
        Server: ["listen_success", "listen_error"],
        tcp.Port: ["factory"],
        HTTPFactory: ["buildProtocol", "doStart"],
        HTTPChannel: ["requestFactory", "callLater"],
        WebRequest: [
            "gotLength",
            "handleContentChunk",
            "requestReceived",
            "transport",
            "_parsePOSTFormSubmission",
        ],
        tcp.Server: ["loseConnection", "abortConnection"],
    },
    MESSAGE_SIZE: {
        Server: ["websocket_max_message_size", "websocket_max_frame_size"],
        WebSocketProtocol: ["CONFIG_ATTRS", "sendMessage"],
    },
    QUEUED_MESSAGES: {
        Server: ["ws_factory"],
        WebSocketProtocol: ["onMessage", "application_queue", "state", "STATE_OPEN"],
        tcp.Server: ["pauseProducing", "resumeProducing"],
    },
    UNREAD_BYTES: {
        WebSocketProtocol: [
            "onOpen",
            "http_headers",
            "serverSend",
            "sendData",
            "dropConnection",
            "STATE_CLOSING",
            "STATE_CLOSED",
        ],
        tcp.Server: [
            "registerProducer",
            "unregisterProducer",
            "writeSomeData",
            "connected",
            "dataBuffer",
            "_tempDataLen",
        ],
    },
    BACKPRESSURE: {
        Server: ["handle_reply"],
        WebRequest: ["channel", "producer", "registerProducer", "unregisterProducer"],
    },
    SHUTDOWN: {Server: ["kill_all_applications"]},
}


def check_library_attributes() -> None:
    """Raise CommandError if a library class lacks one of `REQUIRED_ATTRIBUTES`."""
    for limit_name, names_by_class in REQUIRED_ATTRIBUTES.items():
        for library_class, attribute_names in names_by_class.items():
            for attribute_name in attribute_names:
                if not has_attribute(library_class, attribute_name):
                    class_name = f"{library_class.__module__}.{library_class.__name__}"
                    raise_limit_error(limit_name, f"{class_name} has no {attribute_name!r}")


def has_attribute(library_class: type, attribute_name: str) -> bool:
    """Return whether `library_class` defines the attribute, or assigns it to its instances."""
    return hasattr(library_class, attribute_name) or any(
        attribute_name in vars(base).get("__static_attributes__", ())
        for base in library_class.__mro__
    )


def check_installed_limits(port: Any, websocket_factory: Any) -> None:
    """Raise CommandError unless the protocols built for a new connection enforce the limits."""
    if port is None:
        raise_limit_error(BODY_SIZE, "Daphne did not call listen_success")
    request_class = port.factory.buildProtocol(None).requestFactory
    if request_class is not SizeLimitedRequest:
        raise_limit_error(BODY_SIZE, f"the HTTP factory builds {request_class.__name__}")

    protocol = websocket_factory.buildProtocol(None)
    if not isinstance(protocol, BoundedWebSocketProtocol):
        raise_limit_error(
            f"{QUEUED_MESSAGES} and the {UNREAD_BYTES}",
            f"the WebSocket factory builds {type(protocol).__name__}",
        )
    for option in MESSAGE_SIZE_OPTIONS:
        if option not in WebSocketProtocol.CONFIG_ATTRS:
            raise_limit_error(MESSAGE_SIZE, f"autobahn has no option {option!r}")
        # On connection, autobahn copies the factory's value unless the protocol has its own.
        value = getattr(protocol, option, getattr(websocket_factory, option, None))
        if value != MAX_MESSAGE_BYTES:
            raise_limit_error(MESSAGE_SIZE, f"{option} is {value}, not {MAX_MESSAGE_BYTES}")


def raise_limit_error(limit_name: str, reason: str) -> NoReturn:
    raise CommandError(
        f"Cannot install the {limit_name}: {reason}. "
        "Install the versions of daphne, twisted and autobahn in requirements/run.txt."
    )
