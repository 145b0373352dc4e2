"""Who is calling: a participant by their enrolment's token, or an experimenter."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from collection.api.errors import Withdrawn
from collection.models import Enrolment, Participant
from collection.models.enrolments import hash_token
from collection.prepared import Prepared


@Prepared
def _enrolments(token_hashes: list[str]) -> QuerySet[Enrolment]:
    return Enrolment.objects.select_related("participant").filter(token_hash__in=token_hashes)


def enrolments_with(tokens: list[str]) -> list[Enrolment | None]:
    hashes = list(map(hash_token, tokens))
    found = {enrolment.token_hash: enrolment for enrolment in _enrolments(hashes)}
    return list(map(found.get, hashes))


class ParticipantAuthentication(TokenAuthentication):
    """`Authorization: Bearer TOKEN` leaves the user anonymous and the enrolment in `auth`."""

    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[AnonymousUser, Enrolment]:
        [enrolment] = enrolments_with([key])
        if enrolment is None:
            raise AuthenticationFailed("No participant has this token.")
        if enrolment.participant is None:
            raise Withdrawn
        return AnonymousUser(), enrolment


class ParticipantScheme(OpenApiAuthenticationExtension):
    target_class = ParticipantAuthentication
    name = "participantToken"
    priority = 1

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "Issued on enrolment."}


def calling_participant(request: Request) -> Participant | None:
    return request.auth.participant if isinstance(request.auth, Enrolment) else None


class IsParticipant(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return calling_participant(request) is not None
