"""A participant's own session. Every request here may be sent again without harm."""

from typing import Any, cast

import segno
from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.authentication import get_authorization_header
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from collection.api.authentication import ParticipantAuthentication
from collection.api.session_schemas import (
    AnswersInput,
    PrivateLinkInput,
    PrivateLinkSerializer,
    ProgressInput,
    RefusalInput,
    SessionSerializer,
)
from collection.models import Enrolment, Participant
from collection.studies.erasing import erase_participant
from collection.studies.keeping import MAX_REFUSED_BYTES, keep_answers, keep_aside
from collection.studies.links import private_link
from collection.studies.progress import Report, advance, leave_without_sound
from collection.studies.state import session_state

NO_CONTENT = {204: None}

_progress_input = ProgressInput()


def read_report(enrolment: Enrolment, sent: Any) -> Report:
    return Report(enrolment.pk, **_progress_input.run_validation(sent))


class IsEnrolled(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return isinstance(request.auth, Enrolment) and request.auth.design_id is not None


class EnrolledView(APIView):
    authentication_classes = (ParticipantAuthentication,)
    permission_classes = (IsEnrolled,)

    @property
    def enrolment(self) -> Enrolment:
        return cast(Enrolment, self.request.auth)


class SessionView(EnrolledView):
    @extend_schema(responses=SessionSerializer)
    def get(self, request: Request) -> Response:
        """Where the session stands, and its next few trials."""
        return Response(session_state(self.enrolment), headers={"Cache-Control": "no-store"})

    @extend_schema(responses=NO_CONTENT)
    def delete(self, request: Request) -> HttpResponseBase:
        """Withdraw: erase the participant's answers and takes. The token then gets 410."""
        erase_participant(cast(Participant, self.enrolment.participant))
        return Response(status=204)


class ProgressView(EnrolledView):
    @extend_schema(request=ProgressInput, responses=NO_CONTENT)
    def post(self, request: Request) -> Response:
        """Report the steps done so far. This deals further songs, or completes the session."""
        advance([read_report(self.enrolment, request.data)])
        return Response(status=204)


class NoSoundView(EnrolledView):
    @extend_schema(request=None, responses=NO_CONTENT)
    def post(self, request: Request) -> Response:
        """Leave at the sound check."""
        leave_without_sound(self.enrolment)
        return Response(status=204)


class AnswersView(EnrolledView):
    @extend_schema(request=AnswersInput, responses=NO_CONTENT)
    def post(self, request: Request) -> Response:
        """Answer the study's extra questions, in their order."""
        keep_answers(self.enrolment, **AnswersInput().run_validation(request.data))
        return Response(status=204)


class RefusalView(EnrolledView):
    @extend_schema(
        parameters=[RefusalInput],
        request={"application/octet-stream": OpenApiTypes.BINARY},
        responses=NO_CONTENT,
    )
    def post(self, request: Request) -> Response:
        """Hand in, as it was, an upload that the server refused. The experimenter can see it."""
        refusal = RefusalInput().run_validation(request.query_params)
        body = request.stream.read(MAX_REFUSED_BYTES + 1) if request.stream else b""
        keep_aside(self.enrolment, body, content_type=request.content_type[:200], **refusal)
        return Response(status=204)


class PrivateLinkView(EnrolledView):
    @extend_schema(parameters=[PrivateLinkInput], responses=PrivateLinkSerializer)
    def get(self, request: Request) -> Response:
        """A QR code of the private link, to take away from a shared device."""
        origin = PrivateLinkInput().run_validation(request.query_params)["origin"]
        token = get_authorization_header(request).split()[1].decode()
        code = segno.make(origin + private_link(self.enrolment.study, token))
        svg = code.svg_inline(light="#fff", omitsize=True)
        return Response({"svg": svg}, headers={"Cache-Control": "no-store"})
