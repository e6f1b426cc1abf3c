"""Command cases, one module per subject. Invariant and authorization tests use it."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules

from campaigns.commands import GM

CASES = []
LIVE_PAGE_PROVIDERS = []
URL_PROVIDERS = []

NON_GM_SEATS = ("english", "french", "spectator")


@dataclass
class CommandCase:
    command: str
    arrange: Callable
    by: tuple[str, ...]
    hidden_from: tuple[str, ...]

    def __str__(self):
        return f"{self.command}:{self.arrange.__name__}"


def register_case(command, *, by=GM, hidden_from=()):
    """Register `arrange(campaign)`, which creates the preconditions and returns `(sender, fields)`.

    `by` is the expected roles, so that a test fails if a declaration widens them by mistake.
    `hidden_from` names the seat clients that must observe no effect of the command.
    """
    return lambda arrange: (
        CASES.append(CommandCase(command, arrange, by, tuple(hidden_from))) or arrange
    )


def register_live_pages(provider):
    """Register `provider(campaign)`, which returns the `(page, params)` pairs to subscribe to."""
    LIVE_PAGE_PROVIDERS.append(provider)
    return provider


def register_urls(provider):
    """Register `provider(campaign)`, which returns fetchable URLs that crawling links would not
    find.
    """
    URL_PROVIDERS.append(provider)
    return provider


for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
