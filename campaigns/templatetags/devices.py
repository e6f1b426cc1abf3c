"""Tags for the templates of `accounts`, whose views cannot import seats."""

from django import template

from campaigns.actions.devices import list_revocable_devices
from campaigns.user_selectors import list_memberships_with_other_account

register = template.Library()
register.simple_tag(list_revocable_devices)
register.simple_tag(list_memberships_with_other_account)
