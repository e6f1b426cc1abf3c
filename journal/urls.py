from django.urls import path

from journal.views import links, pages
from realtime.views.pages import build_live_page_view

urlpatterns = [
    path(
        "c/<slug:campaign>/journal/",
        build_live_page_view("journal", "journal/index.html"),
        name="journal",
    ),
    path("c/<slug:campaign>/journal/new/", pages.show_new_page_editor, name="journal_new"),
    path("c/<slug:campaign>/journal/preview/", pages.preview_journal_page, name="journal_preview"),
    path("c/<slug:campaign>/journal/<slug:page>/", pages.show_journal_page, name="journal_page"),
    path(
        "c/<slug:campaign>/journal/<slug:page>/edit/", pages.edit_journal_page, name="journal_edit"
    ),
    path(
        "c/<slug:campaign>/journal/<slug:page>/history/",
        pages.show_page_history,
        name="journal_history",
    ),
    path(
        "c/<slug:campaign>/journal/<slug:page>/map/<slug:image>/",
        build_live_page_view("journal-map", "journal/maps/page.html"),
        name="journal_map",
    ),
    path(
        "c/<slug:campaign>/timeline/",
        build_live_page_view("timeline", "journal/timeline/page.html"),
        name="timeline",
    ),
    path("c/<slug:campaign>/link/", links.follow_link, name="link"),
    path("c/<slug:campaign>/link/names/", links.show_link_suggestions, name="link_names"),
]
