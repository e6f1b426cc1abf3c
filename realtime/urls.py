from django.urls import include, path

from realtime.views import pages, polling
from realtime.views.pages import build_live_page_view

# `campaigns` cannot import this app, so its two live pages are routed here.
show_people = build_live_page_view("people", "campaigns/people/page.html")
show_settings = build_live_page_view("settings", "campaigns/settings_page.html")

campaign_urlpatterns = [
    path("do/<str:command>", polling.post_command, name="do"),
    path("live/<slug:live>", polling.poll_updates, name="live"),
    path("dialog/<str:dialog>", pages.show_dialog, name="dialog"),
    path("people/", show_people, name="people"),
    path("settings/", show_settings, name="settings"),
]

urlpatterns = [path("c/<slug:campaign>/", include(campaign_urlpatterns))]
