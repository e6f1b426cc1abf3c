from django.urls import path

from table.overlay.consumer import OverlayConsumer

urlpatterns = [path("overlay/<slug:token>/live", OverlayConsumer.as_asgi())]
