"""A voice study's own requests."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from collection.api.errors import ErrorSerializer
from collection.api.session import NO_CONTENT, EnrolledView
from collection.api.session_schemas import MAX_STEPS
from collection.api.tasks import ReceiptSerializer, receipt_for
from collection.models.design import Articulation, Method
from collection.studies.singing import MAX_SECONDS, decline, receive_recording


class RecordingInput(serializers.Serializer[Any]):
    file = serializers.FileField(
        help_text=f"Lossless, at 44.1 kHz or more, and up to {MAX_SECONDS} seconds."
    )
    upload_id = serializers.CharField(help_text="Sending it again stores the take once.")
    song_title = serializers.CharField(max_length=255)
    step = serializers.IntegerField(
        min_value=0,
        max_value=MAX_STEPS,
        default=None,
        allow_null=True,
        help_text="The session's step that this answers. A trial's decides the song and the way.",
    )
    method = serializers.ChoiceField(Method.choices, default=Method.OWN)
    articulation = serializers.ChoiceField(Articulation.choices, default="", allow_blank=True)
    passage = serializers.CharField(max_length=200, default="", allow_blank=True)
    voice_processing = serializers.BooleanField(default=None, allow_null=True)
    device_type = serializers.CharField(default="", allow_blank=True)


class DeclineInput(serializers.Serializer[Any]):
    step = serializers.IntegerField(min_value=0, max_value=MAX_STEPS)


class RecordingView(EnrolledView):
    parser_classes = (MultiPartParser,)

    @extend_schema(
        request=RecordingInput,
        responses={200: ReceiptSerializer, 201: ReceiptSerializer, 409: ErrorSerializer},
    )
    def post(self, request: Request) -> Response:
        """Store a sung task. 201 means that it is on disk, and 200 that it already was."""
        form = RecordingInput().run_validation(request.data)
        task, created = receive_recording(self.enrolment, form)
        return Response(
            receipt_for(task), status.HTTP_201_CREATED if created else status.HTTP_200_OK
        )


class DeclineView(EnrolledView):
    @extend_schema(request=DeclineInput, responses=NO_CONTENT)
    def post(self, request: Request) -> Response:
        """Turn down a theme, and so be dealt another, or leave out one recording."""
        decline(self.enrolment, **DeclineInput().run_validation(request.data))
        return Response(status=204)
