from django import template

from accounts.models import User
from notifications.selectors.campaign_summaries import PendingSummary, iter_pending_summaries

register = template.Library()


@register.filter
def list_pending_summaries(user: User) -> list[PendingSummary]:
    return list(iter_pending_summaries(user))
