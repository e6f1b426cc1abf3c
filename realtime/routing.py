from django.urls import path

from realtime.consumer import PageConsumer

urlpatterns = [path("c/<slug:campaign>/live/<slug:page>", PageConsumer.as_asgi())]
