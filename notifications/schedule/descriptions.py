"""The sentence of each event about the next session's date."""

from django.utils.translation import gettext_lazy as _

from notifications.schedule.events import SESSION_CANCELLED, SESSION_REMINDER, SESSION_SCHEDULED

SESSION_DATE_FORMATS = {
    SESSION_SCHEDULED.kind: _("The next session is set for %(date)s."),
    SESSION_CANCELLED.kind: _("The session of %(date)s is cancelled."),
    SESSION_REMINDER.kind: _("Reminder: the next session is on %(date)s."),
}
