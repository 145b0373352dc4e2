"""The one shape of an API error: `{"errors": [{"field": ..., "code": ..., "message": ...}]}`."""

from collections.abc import Iterator
from typing import Any

from rest_framework import serializers, status
from rest_framework.exceptions import APIException
from rest_framework.response import Response
from rest_framework.settings import api_settings


class Conflict(APIException):
    status_code = status.HTTP_409_CONFLICT
    default_code = "conflict"


class Withdrawn(APIException):
    status_code = status.HTTP_410_GONE
    default_detail = "This participant has withdrawn, and their data is erased."
    default_code = "withdrawn"


class ProblemSerializer(serializers.Serializer[Any]):
    field = serializers.CharField(allow_null=True, help_text="Null if no one field is at fault.")
    code = serializers.CharField()
    message = serializers.CharField()


class ErrorSerializer(serializers.Serializer[Any]):
    errors = ProblemSerializer(many=True)  # type: ignore[assignment]


def problems(detail: Any, field: str | None = None) -> Iterator[dict[str, str | None]]:
    """Flatten DRF's nested error details, naming nested fields as `outer.inner`."""
    if isinstance(detail, dict):
        for key, inner in detail.items():
            general = key in ("detail", api_settings.NON_FIELD_ERRORS_KEY)
            yield from problems(inner, field if general else f"{field}.{key}" if field else key)
    elif isinstance(detail, list):
        for inner in detail:
            yield from problems(inner, field)
    else:
        yield {"field": field, "code": getattr(detail, "code", "invalid"), "message": str(detail)}


def error_response(exception: Exception, context: dict[str, Any]) -> Response | None:
    # DRF's views import the authentication classes, which import this module.
    from rest_framework.views import exception_handler

    response = exception_handler(exception, context)
    if response is not None:
        response.data = {"errors": list(problems(response.data))}
    return response
