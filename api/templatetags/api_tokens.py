from django import template

from api.selectors.tokens import list_user_tokens

register = template.Library()
register.simple_tag(list_user_tokens)
