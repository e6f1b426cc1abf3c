from django.urls import path

from notifications.email import views as email
from notifications.schedule.views import download_calendar_file
from notifications.views import inbox, pending_actions, push

urlpatterns = [
    path("waiting/", pending_actions.show_pending_actions, name="waiting"),
    path("inbox/", inbox.show_inbox, name="inbox"),
    path("inbox/unread/", inbox.sync_unread_notifications, name="inbox_unread"),
    path("push/subscription/", push.sync_push_subscription, name="push_subscription"),
    path("account/email/", email.save_address, name="save_email"),
    path("email/confirm/<path:token>/", email.confirm_address, name="confirm_email"),
    path("email/unsubscribe/<path:token>/", email.unsubscribe_address, name="unsubscribe_email"),
    path(
        "c/<slug:campaign>/next-session.ics", download_calendar_file, name="next_session_calendar"
    ),
    path("service-worker.js", push.serve_service_worker, name="service_worker"),
]
