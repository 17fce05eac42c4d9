from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

ROWS_A_PAGE = 100


def page_of(request: HttpRequest, rows: Any) -> "Page[Any]":
    """The page that the address asks for, or the nearest one."""
    return Paginator(rows, ROWS_A_PAGE).get_page(request.GET.get("page", "")[:9])
