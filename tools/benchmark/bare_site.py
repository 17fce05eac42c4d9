"""A whole Django site of one view, with no middleware, template or database. It is its own settings."""

from django.http import HttpRequest, HttpResponse
from django.urls import re_path

ALLOWED_HOSTS = ["127.0.0.1"]
ROOT_URLCONF = __name__


def hello(request: HttpRequest) -> HttpResponse:
    return HttpResponse("Hello")


urlpatterns = [re_path("", hello)]
