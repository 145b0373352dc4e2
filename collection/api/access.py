"""Which participants' rows a request may read or write."""

from typing import cast

from django.contrib.auth.models import User
from django.db.models import QuerySet
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from collection.api.authentication import calling_participant
from collection.models import Participant, Study, Task


def account(request: Request) -> User:
    return cast(User, request.user)


def studies_for(request: Request) -> QuerySet[Study]:
    """Analysts read; only owners write."""
    if request.method in SAFE_METHODS:
        return Study.objects.visible_to(account(request))
    return Study.objects.owned_by(account(request))


def participants_for(request: Request) -> QuerySet[Participant]:
    if participant := calling_participant(request):
        return Participant.objects.filter(pk=participant.pk)
    return Participant.objects.filter(study__in=studies_for(request))


def tasks_for(request: Request) -> QuerySet[Task]:
    if participant := calling_participant(request):
        return Task.objects.filter(user=participant)
    return Task.objects.filter(study__in=studies_for(request))
