from enum import StrEnum, auto

from django.db import models
from django.utils.translation import gettext_lazy as _

MAX_ENDPOINT_LENGTH = 2000
MAX_TIME_ZONE_LENGTH = 64


class DeliveryProblem(models.TextChoices):
    UNREACHABLE = "unreachable", _("Discord cannot be reached. Messages are kept and retried.")
    REFUSED = "refused", _("Discord refused the last message.")
    GONE = "gone", _("This address no longer works. Nothing is sent until you give another.")
    BLOCKED = "blocked", _("Discord is blocking this server. Messages are kept and retried.")
    NO_THREAD = "no_thread", _("That thread no longer exists. Give another thread or address.")
    LOCKED = "locked", _("That thread is locked. Unlock it, or give another thread.")
    TAG_NEEDED = (
        "tag_needed",
        _("This forum requires a tag on each post. Create a post there, and give its link."),
    )


# Nothing is queued for a webhook with one of these problems.
PERMANENT_PROBLEMS = (DeliveryProblem.GONE, DeliveryProblem.NO_THREAD)


class NotificationLevel(models.TextChoices):
    EVERYTHING = "everything", _("Everything")
    CONCERNS_ME = "concerns", _("What concerns me")
    NOTHING = "nothing", _("Nothing")


class ActionCode(models.TextChoices):
    """What a resolution is waiting for. The last three wait on a GM."""

    BETS = "bets", _("Place your Bets")
    DICE = "dice", _("Enter your dice")
    CHOICE = "choice", _("Make your choice")
    PROPOSAL = "proposal", _("Answer a proposed change to your sheet")
    ROLL = "roll", _("Roll: the Bets are in")
    REVEAL = "reveal", _("Reveal the dice")
    SETTLE = "settle", _("Settle the result")


class Reason(StrEnum):
    """Why a seat is notified, besides an `ActionCode` or the kind of an event for its audience."""

    MENTION = auto()
    REPLY = auto()
    POST = auto()
    PAUSE = auto()
