from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from upstation.projects.access import by_link


@never_cache
@require_safe
def version(request: HttpRequest, token: str) -> HttpResponse:
    """An open page asks every second, so the answer costs one query and holds no worker."""
    stamp = by_link(token).stamp
    if request.GET.get("seen") == stamp:
        return HttpResponse(status=204)
    return HttpResponse(stamp, content_type="text/plain")
