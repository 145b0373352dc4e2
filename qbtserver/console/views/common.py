"""What most pages need."""

from django.http import HttpRequest, QueryDict


def posted(request: HttpRequest) -> QueryDict | None:
    """A form's data, or None to leave the form unbound."""
    return request.POST if request.method == "POST" else None
