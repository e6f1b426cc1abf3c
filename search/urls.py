from django.urls import path

from search import views

urlpatterns = [path("c/<slug:campaign>/search/", views.show_search_page, name="search")]
