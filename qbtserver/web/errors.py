"""Errors that arise outside a view: a page for people, the API's one JSON shape for programs."""

import errno
import sys

from django import db
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views import defaults
from rest_framework.exceptions import ErrorDetail

from collection.api.errors import problems

RETRY_SECONDS = 5


def for_a_program(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def refusal(request: HttpRequest, status: int, code: str, message: str) -> HttpResponse:
    if for_a_program(request):
        return JsonResponse({"errors": list(problems(ErrorDetail(message, code)))}, status=status)
    page = render_to_string("refused.html", {"status": status, "message": message})
    return HttpResponse(page, status=status)


def outage(error: BaseException | None) -> str | None:
    """What to tell the caller, if the error is in the surroundings and may pass."""
    disk_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    if disk_full or (isinstance(error, db.OperationalError) and _says_disk_full(error)):
        return _("The server’s disk is full. Please try again later.")
    if isinstance(error, db.OperationalError | db.InterfaceError):
        return _("The database is not available. Please try again in a moment.")
    # By name, because the S3 client is an optional install.
    if type(error).__module__.startswith(("botocore", "boto3", "s3transfer")):
        return _("The file store is not available. Please try again in a moment.")
    return None


def _says_disk_full(error: db.OperationalError) -> bool:
    cause = error.__cause__
    on_sqlite = getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL"
    return on_sqlite or getattr(cause, "sqlstate", None) == "53100"


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if for_a_program(request):
        return refusal(request, 400, "bad_request", str(exception) or "The request is malformed.")
    return defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if for_a_program(request):
        return refusal(request, 404, "not_found", "The API has no such path: see /api/docs.")
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if message := outage(sys.exception()):
        response = refusal(request, 503, "unavailable", message)
        response["Retry-After"] = RETRY_SECONDS
        return response
    if for_a_program(request):
        return refusal(request, 500, "server_error", "The fault is in the server's log.")
    return defaults.server_error(request)


def locked_out(request: HttpRequest, *_details: object) -> HttpResponse:
    message = _("Too many wrong passwords. This account can sign in again in 15 minutes.")
    return refusal(request, 429, "locked_out", message)
