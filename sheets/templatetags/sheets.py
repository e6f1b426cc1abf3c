from django import template

from sheets.document.sheet import Secrecy
from sheets.extension_points import get_game_provider
from sheets.forms import SECRECY_LABELS

register = template.Library()


@register.filter
def get_resolution_url(resolution_uid: str, campaign_uid: str) -> str:
    return get_game_provider().get_resolution_url(campaign_uid, resolution_uid)


@register.filter
def get_secrecy_label(secrecy: int) -> str:
    return str(SECRECY_LABELS[Secrecy(secrecy)])
