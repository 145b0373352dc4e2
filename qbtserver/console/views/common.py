"""What most pages need."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest, QueryDict

PAGE_SIZE = 50


def posted(request: HttpRequest) -> QueryDict | None:
    """A form's data, or None to leave the form unbound."""
    return request.POST if request.method == "POST" else None


def page_of(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def count_of(rows: QuerySet[Any], field: str, key: str = "pk") -> Coalesce:
    """An annotation: how many of the rows hold this row's `key` in their `field`."""
    own = rows.filter(**{field: OuterRef(key)}).values(field)
    return Coalesce(Subquery(own.annotate(rows=Count("pk")).values("rows")), 0)
