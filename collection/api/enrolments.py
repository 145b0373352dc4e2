from typing import Any

from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from collection.api.errors import ErrorSerializer
from collection.models import Study
from collection.studies.enrolling import enrol


class EnrolmentInput(serializers.Serializer[Any]):
    study = serializers.SlugField(max_length=50)
    consent = serializers.BooleanField(help_text="Must be true.")
    consent_version = serializers.IntegerField(
        required=False, min_value=1, max_value=10**9, help_text="The one shown; else the newest."
    )
    voice_consent = serializers.BooleanField(default=False, help_text="A voice study needs it.")
    may_reuse = serializers.BooleanField(default=False)
    may_publish = serializers.BooleanField(default=False)
    # A recruiter's placeholder that arrives unexpanded has braces or percent signs.
    recruiter_id = serializers.RegexField(
        r"\A[\w.:+=-]+\Z",
        max_length=100,
        required=False,
        allow_blank=True,
        error_messages={"invalid": _("That is not an id. Copy yours from the recruiter's site.")},
    )
    parameters = serializers.DictField(
        child=serializers.CharField(max_length=200, allow_blank=True),
        required=False,
        help_text="The recruiter's other URL parameters. Those that its preset names are kept.",
    )
    ticket = serializers.CharField(
        max_length=4000, required=False, allow_blank=True, help_text="From a preview or lab link."
    )
    request_key = serializers.CharField(
        min_length=32,
        max_length=100,
        required=False,
        help_text="A random secret. Sending it again returns the same enrolment and token.",
    )

    def validate_consent(self, consent: bool) -> bool:
        if not consent:
            raise ValidationError(_("Nobody can take part without consenting."))
        return consent


class AdmissionSerializer(serializers.Serializer[Any]):
    token = serializers.CharField(help_text="Send it as `Authorization: Bearer TOKEN`.")
    user_id = serializers.CharField()
    session_id = serializers.CharField()


class EnrolmentView(APIView):
    authentication_classes = ()
    permission_classes = ()
    throttle_scope = "enrol"

    @extend_schema(
        request=EnrolmentInput,
        responses={201: AdmissionSerializer, 403: ErrorSerializer, 409: ErrorSerializer},
    )
    def post(self, request: Request) -> Response:
        """Join an open study. This makes a row of `users`, and the token that writes to it."""
        form = EnrolmentInput().run_validation(request.data)
        study = Study.objects.filter(slug=form["study"]).first()
        if study is None:
            raise ValidationError({"study": "No study has this slug."})
        enrolment, token = enrol(study, form)
        assert enrolment.participant is not None
        admission = {
            "token": token,
            "user_id": enrolment.participant.user_id,
            "session_id": enrolment.session_id,
        }
        return Response(admission, status.HTTP_201_CREATED)
