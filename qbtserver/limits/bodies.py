"""Refusing a body that is too large from its stated length, before any of it is read."""

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _

from qbtserver.web.errors import refusal
from qbtserver.web.middleware import Middleware

MEGABYTE = 2**20


class BodyLimit(Middleware):
    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if "HTTP_TRANSFER_ENCODING" in request.META:
            # Django would take such a body to be empty.
            message = "Send the body with a Content-Length header, not in chunks."
            return refusal(request, 411, "length_required", message)
        length = int(request.META.get("CONTENT_LENGTH") or 0)
        if length > settings.MAX_BODY_BYTES and length > (limit := _limit_for(request)):
            message = _("The upload is larger than the limit of %(limit)d MB.")
            return refusal(request, 413, "too_large", message % {"limit": limit // MEGABYTE})
        return self.get_response(request)


def carries_audio(path: str) -> bool:
    """A refused upload that is handed in to be kept aside may be a recording too."""
    return path.startswith("/api/") and path.endswith(("/audio", "/session/refusals"))


def _limit_for(request: HttpRequest) -> int:
    if carries_audio(request.path):
        return settings.MAX_AUDIO_BODY_BYTES
    if request.path.startswith("/console/") and request.user.is_authenticated:
        return settings.MAX_CONSOLE_BODY_BYTES
    return settings.MAX_BODY_BYTES
