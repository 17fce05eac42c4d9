from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from upstation.accounts.models import Company


def company(request: HttpRequest) -> dict[str, object]:
    """Lazy, so that a fragment which doesn't name the company costs no query."""
    return {"company": SimpleLazyObject(Company.current)}
