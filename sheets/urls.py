from django.urls import include, path

from realtime.views.pages import build_live_page_view
from sheets.views import history, imports, sheet

character_patterns = [
    path("", build_live_page_view("characters", "sheets/characters.html"), name="characters"),
    path("import/", imports.show_import_page, name="sheet_import"),
    path("import/preview/", imports.preview_import, name="sheet_preview"),
    path("<slug:character>/", sheet.show_sheet, name="sheet"),
    path("<slug:character>/history/", history.show_sheet_history, name="sheet_history"),
    path("<slug:character>/compare/", history.show_comparison, name="sheet_comparison"),
    path("<slug:character>/at/<slug:moment>/", history.show_historical_sheet, name="sheet_at"),
    path("<slug:character>/export/", history.download_sheet, name="sheet_export"),
]

urlpatterns = [path("c/<slug:campaign>/characters/", include(character_patterns))]
