from django import template

from campaigns.user_selectors import list_restorable_memberships

register = template.Library()
register.simple_tag(list_restorable_memberships)
