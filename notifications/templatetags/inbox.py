from django import template
from django.utils.crypto import salted_hmac
from django.utils.html import escape
from django.utils.safestring import SafeString

from notifications.selectors.message_contents import MessageContent
from realtime.templatetags.live import format_time

register = template.Library()


@register.filter
def compute_opaque_id(value: object) -> str:
    """Let a script detect that `value`, a user's pk or a session key, has changed."""
    return salted_hmac("opaque-id", str(value), algorithm="sha256").hexdigest()[:16]


@register.filter
def render_title(content: MessageContent) -> SafeString:
    """Render `content.date` as a `<time>`, which the browser shows in its own time zone."""
    title = escape(content.title)
    if content.date is None:
        return title
    return SafeString(title % {"date": format_time(content.date, "weekday")})
