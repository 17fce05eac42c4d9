from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from upstation.catalog.versions import current_catalog
from upstation.core.middleware import takes_model_files
from upstation.explore.accuracy import accuracy_context
from upstation.explore.forms import HardwareForm
from upstation.explore.hardware import answer_context


@require_safe
def accuracy(request: HttpRequest) -> HttpResponse:
    return render(request, "explore/accuracy.html", accuracy_context(current_catalog()))


@takes_model_files
@require_http_methods(["GET", "HEAD", "POST"])
def hardware(request: HttpRequest) -> HttpResponse:
    """Nothing is stored. The form is posted only because a config is too long for an address."""
    catalog, posted = current_catalog(), request.method == "POST"
    form = HardwareForm(catalog, request.POST if posted else request.GET, request.FILES)
    if not form.is_valid():
        return render(request, "explore/hardware.html", {"form": form}, status=422)
    if posted and form.cleaned_data["source"] != "config":
        return redirect(f"{request.path}?{form.query()}#answer")
    return render(request, "explore/hardware.html", {"form": form, **answer_context(form, catalog)})
