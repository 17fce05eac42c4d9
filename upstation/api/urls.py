from django.urls import path

from upstation.api import views

app_name = "api"
urlpatterns = [
    path("api/", views.docs, name="docs"),
    path("api/v1/openapi.json", views.openapi_document, name="openapi"),
    path("api/v1/size", views.size, name="size"),
    path("api/v1/predict", views.predict, name="predict"),
    path("api/v1/pdf", views.pdf, name="pdf"),
]
