from django.urls import path

from realtime.views.pages import build_live_page_view
from table.overlay.views import poll_overlay, show_overlay
from table.views import show_table

show_streaming = build_live_page_view("streaming", "table/overlay/settings.html")

urlpatterns = [
    path("c/<slug:campaign>/", show_table, name="table"),
    path("c/<slug:campaign>/streaming/", show_streaming, name="streaming"),
    path("overlay/<slug:token>/", show_overlay, name="overlay"),
    path("overlay/<slug:token>/live", poll_overlay, name="overlay_live"),
]
