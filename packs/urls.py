from django.urls import path

from packs import views

urlpatterns = [path("c/<slug:campaign>/pack.toml", views.download_pack, name="download_pack")]
