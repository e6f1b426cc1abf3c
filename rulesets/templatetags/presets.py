from django import template

from rulesets.packs.shipped import get_presets

register = template.Library()
register.simple_tag(get_presets)


@register.filter
def get_preset_name(key: str) -> str:
    return str(get_presets()[key].name)
