from django.urls import include, path

from realtime.views.pages import build_live_page_view

campaign_urlpatterns = [
    path("scenes/", build_live_page_view("desk", "resolution/scenes/desk.html"), name="desk"),
    path(
        "scenes/<slug:scene>/",
        build_live_page_view("scene", "resolution/scenes/scene.html"),
        name="scene",
    ),
]

urlpatterns = [
    path("c/<slug:campaign>/", include(campaign_urlpatterns)),
]
