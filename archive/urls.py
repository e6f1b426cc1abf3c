from django.urls import include, path

from archive.chronicle import views
from archive.publishing.views import preview_public_page, show_public_page
from archive.statistics.views import show_statistics
from realtime.views.pages import build_live_page_view

_chronicle_patterns = [
    path("", views.show_table_of_contents, name="chronicle"),
    path("session/<slug:session>/", views.show_session, name="chronicle_session"),
    path("entry/<slug:entry>/", views.redirect_to_entry, name="chronicle_entry"),
    path(
        "resolution/<slug:resolution>/", views.show_resolution_replay, name="chronicle_resolution"
    ),
    # The URL of release 0.1.0. `reverse` returns the last pattern of a name.
    path("look-back/", show_statistics, name="statistics"),
    path("statistics/", show_statistics, name="statistics"),
    path(
        "publishing/",
        build_live_page_view("publishing", "archive/publishing/page.html"),
        name="publishing",
    ),
    path("preview/", preview_public_page, name="publishing_preview"),
    path("preview/<slug:kind>/<slug:subject>/", preview_public_page, name="publishing_preview"),
]

urlpatterns = [
    path("c/<slug:campaign>/chronicle/", include(_chronicle_patterns)),
    path("read/<slug:token>/", show_public_page, name="public"),
    path("read/<slug:token>/<slug:kind>/<slug:subject>/", show_public_page, name="public"),
]
