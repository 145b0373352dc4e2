"""What a participant is told at the end: which of their songs the computer recognised."""

from typing import Any, cast

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from collection.api.authentication import IsParticipant
from collection.api.errors import ErrorSerializer
from collection.models import Enrolment, Task
from qbtserver.console.progress import PERFORMED


class SongResultSerializer(serializers.Serializer[Any]):
    song_title = serializers.CharField()
    recognised = serializers.BooleanField(help_text="One of their takes ranked it first.")


class ResultsSerializer(serializers.Serializer[Any]):
    pending = serializers.IntegerField(help_text="Takes not yet scored. Ask again shortly.")
    songs = SongResultSerializer(many=True)


class ResultsView(APIView):
    permission_classes = [IsParticipant]

    @extend_schema(
        responses={200: ResultsSerializer, **dict.fromkeys((401, 403, 410), ErrorSerializer)}
    )
    def get(self, request: Request) -> Response:
        """The caller's own songs, once their session is over and if the study allows."""
        enrolment = cast(Enrolment, request.auth)
        if not enrolment.study.show_results:
            raise PermissionDenied("This study does not show results.")
        if enrolment.outcome != Enrolment.Outcome.COMPLETED:
            raise PermissionDenied("Results are shown once the session is finished.")

        takes = Task.objects.filter(PERFORMED, user=enrolment.participant).order_by("pk")
        pending = 0
        recognised: dict[str, bool] = {}
        for title, score, rank in takes.values_list("song__song_title", "score", "score__rank"):
            pending += score is None
            if rank is not None:
                recognised[title] = recognised.get(title, False) or rank == 1
        songs = [{"song_title": title, "recognised": found} for title, found in recognised.items()]
        return Response({"pending": pending, "songs": songs})
