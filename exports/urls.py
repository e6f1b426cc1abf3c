from django.urls import include, path

from exports.views import exports, import_previews, import_reports, imports

_export_patterns = [
    path("", exports.show_export_page, name="export"),
    path("archive/", exports.download_archive, name="download_archive"),
    path("book/", exports.download_book, name="download_book"),
    path("markdown/", exports.download_markdown, name="download_markdown"),
]

_import_patterns = [
    path("", import_reports.show_campaign_import_page, name="campaign_import"),
    path("<slug:run>/", import_reports.show_report, name="import_report"),
    path("<slug:run>/undo/", import_reports.undo_import, name="import_undo"),
    path("<slug:run>/share/", import_reports.share_import, name="import_share"),
]

urlpatterns = [
    path("c/<slug:campaign>/export/pdf/", exports.download_pdf, name="download_pdf"),
    # The URLs of release 0.1.0. `reverse` returns the last pattern of a name.
    path("c/<slug:campaign>/take-away/", include(_export_patterns)),
    path("c/<slug:campaign>/export/", include(_export_patterns)),
    path("progress/<slug:job>/", exports.show_job_progress, name="transfer_progress"),
    path("import/", imports.show_import_page, name="import"),
    path("import/begin/", imports.start_upload, name="import_begin"),
    path("import/<slug:job>/chunk/", imports.upload_chunk, name="import_chunk"),
    path("import/<slug:job>/finish/", imports.finish_upload, name="import_finish"),
    path("import/<slug:job>/", import_previews.show_preview, name="import_preview"),
    path("import/<slug:job>/apply/", import_previews.apply_plan, name="import_apply"),
    path("c/<slug:campaign>/import/", include(_import_patterns)),
]
