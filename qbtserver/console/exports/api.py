"""Downloading an export. The console's links lead here too."""

from typing import Any

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound, PermissionDenied, ValidationError
from rest_framework.request import Request
from rest_framework.views import APIView

from collection.api.access import account
from collection.api.errors import ErrorSerializer
from collection.models import Study
from qbtserver.console.exports import FORMATS, Export, Selection
from qbtserver.console.models import AuditEntry


class ExportOptions(serializers.Serializer[Any]):
    release = serializers.BooleanField(
        default=False,
        help_text="For publication: only those who agreed, with fresh ids and no free text.",
    )
    everything = serializers.BooleanField(
        default=False, help_text="Add previews and excluded takes."
    )

    def to_internal_value(self, data: Any) -> Any:
        # A misspelt `release` must not pass off the full data as fit to publish.
        if unknown := sorted(data.keys() - self.fields.keys()):
            raise ValidationError({unknown[0]: f"The options are: {', '.join(self.fields)}."})
        return super().to_internal_value(data)


class ExportView(APIView):
    @extend_schema(
        tags=["exports"],
        parameters=[
            OpenApiParameter("name", location="path", enum=list(FORMATS)),
            ExportOptions,
        ],
        responses={
            (200, "application/zip"): OpenApiTypes.BINARY,
            **dict.fromkeys((400, 403, 404), ErrorSerializer),
        },
    )
    def get(self, request: Request, slug: str, name: str) -> StreamingHttpResponse:
        """A study's data as a zip, with a codebook and a manifest. Each download is logged."""
        study = get_object_or_404(Study.objects.visible_to(account(request)), slug=slug)
        if name not in FORMATS:
            raise NotFound(f"The exports are: {', '.join(FORMATS)}.")
        form = FORMATS[name]
        if form.owners_only and not Study.objects.owned_by(account(request)).contains(study):
            raise PermissionDenied("Only the study's owners can download this.")
        options = ExportOptions().run_validation(request.query_params.dict())
        if options["release"] and not form.releasable:
            raise ValidationError({"release": f"The {name} export cannot be released."})

        export = Export(form, Selection(study, **options))
        AuditEntry.record(AuditEntry.Action.EXPORT, account(request), study, str(export))
        headers = {
            "Content-Disposition": content_disposition_header(True, f"{slug}-{export}.zip"),
            "Cache-Control": "no-store",
        }
        return StreamingHttpResponse(export.zip(), "application/zip", headers=headers)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # A client may accept only zip, which is not among the renderers that errors use.
        return super().perform_content_negotiation(request, force=True)
