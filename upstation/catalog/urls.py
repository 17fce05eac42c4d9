from django.urls import path

from upstation.catalog.views import builds, entries, files, reading, staff

app_name = "catalog"
urlpatterns = [
    path("catalog/", reading.index, name="index"),
    path("catalog/<slug:kind>/", reading.one_kind, name="kind"),
    path("catalog.json", reading.catalog_json, name="json"),
    path("catalog.md", reading.index_md, name="index_md"),
    path("sizing/", reading.sizing, name="sizing"),
    path("sizing.md", reading.sizing_md, name="sizing_md"),
    path("builds/", builds.builds, name="builds"),
    path("llms.txt", reading.llms, name="llms"),
    path("staff/catalog/", staff.manage, name="manage"),
    path("staff/catalog/export/", files.export, name="export"),
    path("staff/catalog/import/", files.upload, name="import"),
    path("staff/catalog/import/<int:pk>/", files.preview, name="preview"),
    path("staff/catalog/history/", staff.versions, name="history"),
    path("staff/catalog/history/<int:pk>/", staff.version, name="version"),
    path("staff/catalog/history/<int:pk>/undo/", staff.undo, name="undo"),
    path("admin/", entries.index, name="admin"),
    path("admin/login/", entries.index, name="admin_login"),
    path("admin/catalog/", entries.index, name="admin_catalog"),
    path("admin/catalog/part/", entries.parts, name="parts"),
    path("admin/catalog/part/add/", entries.add_part, name="add_part"),
    path("admin/catalog/part/<int:pk>/change/", entries.change_part, name="part"),
    path("admin/catalog/aimodel/", entries.ai_models, name="ai_models"),
    path("admin/catalog/aimodel/add/", entries.add_ai_model, name="add_ai_model"),
    path("admin/catalog/aimodel/<int:pk>/change/", entries.change_ai_model, name="ai_model"),
    path("admin/catalog/planning/", entries.conventions, name="conventions"),
]
