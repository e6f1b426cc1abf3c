from django import template

from rulesets.packs.shipped import get_shipped_packs

register = template.Library()
register.simple_tag(get_shipped_packs)
