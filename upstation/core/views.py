from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "home.html")


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    # /p/ is not listed: a crawler has to fetch a leaked link to see its noindex header.
    rules = "User-agent: *\nDisallow: /accounts/\nDisallow: /admin/\nDisallow: /staff/\n"
    return HttpResponse(rules, content_type="text/plain")
