from django import template

from notifications.email.addresses import find_address_status, is_email_enabled

register = template.Library()
register.simple_tag(find_address_status)
register.simple_tag(is_email_enabled)
