from datetime import UTC, datetime

from django import template

register = template.Library()


@register.filter
def parse_unix_time(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
