from django import template

from accounts.devices import find_signed_out_user

register = template.Library()
register.simple_tag(find_signed_out_user)
