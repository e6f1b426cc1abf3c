from django.urls import path

from chat import views

urlpatterns = [path("c/<slug:campaign>/bookmark", views.sync_bookmark, name="bookmark")]
