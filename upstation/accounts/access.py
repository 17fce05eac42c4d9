"""Who may open a staff page."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import add_never_cache_headers

from upstation.accounts.models import User

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


def signed_in_user(request: HttpRequest) -> User:
    """The member of staff behind a request that one of the decorators below has let through."""
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def _restrict(view: View, allows: Callable[[User], bool]) -> View:
    @wraps(view)
    def restricted(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        # htmx would follow a redirect and take the sign-in page for a successful save.
        if not request.user.is_authenticated and "HX-Request" not in request.headers:
            return redirect_to_login(request.get_full_path())
        if not allows(signed_in_user(request)):
            raise PermissionDenied
        response = view(request, *args, **kwargs)
        if "Cache-Control" not in response:
            add_never_cache_headers(response)
        return response

    return cast(View, restricted)


def engineer_required(view: View) -> View:
    """Lets in all staff: an administrator can do whatever an engineer can."""
    return _restrict(view, lambda user: user.is_active)


def administrator_required(view: View) -> View:
    return _restrict(view, lambda user: user.is_administrator)
