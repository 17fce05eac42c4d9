from django.contrib import admin
from django.urls import include, path

from upstation.core import views

urlpatterns = [
    path("", views.home, name="home"),
    path("", include("upstation.accounts.urls")),
    path("", include("upstation.api.urls")),
    path("", include("upstation.catalog.urls")),
    path("", include("upstation.explore.urls")),
    path("", include("upstation.projects.urls")),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
]
