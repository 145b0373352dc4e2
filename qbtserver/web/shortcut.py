"""Taking a participant's uploads straight to their view."""

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import resolve

from qbtserver.limits.bodies import has_small_body
from qbtserver.web.middleware import Middleware


class UploadShortcut(Middleware):
    """The middleware after this one is for cookies, pages and large bodies, and these have none."""

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not _is_upload(request):
            return self.get_response(request)
        request.resolver_match = match = resolve(request.path_info)
        response = match.func(request, *match.args, **match.kwargs).render()
        response["Content-Length"] = len(response.content)
        return response


def _is_upload(request: HttpRequest) -> bool:
    return (
        request.method in ("POST", "PATCH")
        and request.path_info.startswith(("/api/v1/tasks", "/api/v1/session/progress"))
        and request.META.get("HTTP_AUTHORIZATION", "").startswith("Bearer ")
        and has_small_body(request)
    )
