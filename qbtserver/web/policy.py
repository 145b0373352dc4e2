"""The content security policy: a page loads and runs only this server's own files."""

from django.http import HttpRequest
from django.http.response import HttpResponseBase

from qbtserver.web.middleware import Middleware, media_type

POLICIES = {
    "text/html": (
        "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    # A figure opened by itself needs its own styles, and nothing else.
    "image/svg+xml": "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
}


class ContentSecurityPolicy(Middleware):
    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        if policy := POLICIES.get(media_type(response)):
            response.setdefault("Content-Security-Policy", policy)
        return response
