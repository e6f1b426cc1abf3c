"""Commands that add, move and remove pins. Each one's Undo is another of them."""

from django import forms
from django.utils.translation import gettext as _

from campaigns import images
from campaigns.access import require_found
from campaigns.commands import PLAYERS, CommandRejectedError, CommandResult, register_command
from campaigns.fields import UidField
from campaigns.transactions import CommandContext
from journal.limits import MAX_PIN_COORDINATE, MAX_PINS_PER_MAP
from journal.maps.selectors import Pin, list_map_pins, list_page_pins
from journal.models import MapPin
from journal.selectors.link_targets import find_link_target
from journal.selectors.pages import get_journal_page


class PositionForm(forms.Form):
    x = forms.IntegerField(min_value=0, max_value=MAX_PIN_COORDINATE)
    y = forms.IntegerField(min_value=0, max_value=MAX_PIN_COORDINATE)


class AddPinForm(PositionForm):
    page = UidField()
    image = UidField()
    target = UidField()


class PinForm(forms.Form):
    page = UidField()
    pin = UidField()


class MovePinForm(PinForm, PositionForm):
    pass


@register_command("pin.add", AddPinForm, by=PLAYERS)
def add_pin(
    context: CommandContext, page: str, image: str, target: str, x: int, y: int
) -> CommandResult:
    # Only visible pins count, since a rejection must not disclose the others.
    if len(list_map_pins(context, page, image)) >= MAX_PINS_PER_MAP:
        message = _("A map holds %(count)d pins at most.") % {"count": MAX_PINS_PER_MAP}
        raise CommandRejectedError(message)
    link_target = require_found(find_link_target(context, target))
    image_id = require_found(next(iter(images.list_visible_image_ids(context, {image})), None))
    page_id = get_journal_page(context, page).pk
    pin = context.create_row(MapPin, page_id=page_id, image_id=image_id, target=target, x=x, y=y)
    return CommandResult(
        uid=pin.uid,
        notice=_("Pin added: %(name)s.") % {"name": link_target.name},
        undo=("pin.remove", {"page": page, "pin": pin.uid}),
    )


@register_command("pin.move", MovePinForm, by=PLAYERS)
def move_pin(context: CommandContext, page: str, pin: str, x: int, y: int) -> CommandResult:
    old_pin = _require_pin(context, page, pin)
    context.update_row(MapPin, pin, x=x, y=y)
    return CommandResult(
        notice=_("Pin moved: %(name)s.") % {"name": old_pin.target.name},
        undo=("pin.move", {"page": page, "pin": pin, "x": old_pin.x, "y": old_pin.y}),
    )


@register_command("pin.remove", PinForm, by=PLAYERS)
def remove_pin(context: CommandContext, page: str, pin: str) -> CommandResult:
    old_pin = _require_pin(context, page, pin)
    context.require_row(MapPin, pin).delete()
    fields = {"page": page, "image": old_pin.image_uid, "target": old_pin.target.uid}
    return CommandResult(
        notice=_("Pin removed: %(name)s.") % {"name": old_pin.target.name},
        undo=("pin.add", {**fields, "x": old_pin.x, "y": old_pin.y}),
    )


def _require_pin(context: CommandContext, page_uid: str, pin_uid: str) -> Pin:
    pins_by_uid = {pin.uid: pin for pin in list_page_pins(context, page_uid)}
    return require_found(pins_by_uid.get(pin_uid))
