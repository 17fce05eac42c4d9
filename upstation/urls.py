from django.urls import include, path

from upstation.accounts import sign_in
from upstation.core import errors, views

urlpatterns = [
    path("", views.home, name="home"),
    path("robots.txt", views.robots, name="robots"),
    path("", include("upstation.accounts.urls")),
    path("", include("upstation.api.urls")),
    path("", include("upstation.catalog.urls")),
    path("", include("upstation.explore.urls")),
    path("", include("upstation.projects.urls")),
    path("accounts/", include(sign_in.urlpatterns)),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler429 = sign_in.too_many_attempts  # allauth looks for this one here
handler500 = errors.server_error
