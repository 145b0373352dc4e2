from typing import Any

from django.db.models import QuerySet
from django_filters import CharFilter, FilterSet, IsoDateTimeFilter
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status, viewsets
from rest_framework.exceptions import ValidationError
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from collection.api.access import participants_for, tasks_for
from collection.api.authentication import IsParticipant, calling_participant
from collection.api.errors import ErrorSerializer
from collection.models import Participant, Song, Task
from collection.tasks.storing import build_task, rate_task, store_task
from collection.tasks.validation import RatingInput, TaskInput


class TaskSerializer(TaskInput):
    study = serializers.CharField(source="study.slug")

    class Meta(TaskInput.Meta):
        fields = (  # type: ignore[assignment]
            "id",
            *TaskInput.Meta.fields,
            "study",
            "received_at",
            "preview",
            "excluded",
        )


class ReceiptSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    upload_id = serializers.CharField()


class TaskFilter(FilterSet):
    study = CharFilter("study__slug", help_text="A study's slug.")
    song_title = CharFilter("song_id")
    user_id = CharFilter("user_id")
    received_after = IsoDateTimeFilter("received_at", "gt")

    class Meta:
        model = Task
        fields = ("session_id", "experimenter_id", "with_music", "preview", "excluded")


class TaskViewSet(viewsets.ReadOnlyModelViewSet[Task]):
    """The `tasks` table. A participant reads and writes only their own rows."""

    queryset = Task.objects.none()
    serializer_class = TaskSerializer
    permission_classes = [IsParticipant | IsAuthenticated]
    filterset_class = TaskFilter
    lookup_field = "upload_id"

    def get_queryset(self) -> QuerySet[Task]:
        return tasks_for(self.request).select_related("study")

    @extend_schema(
        request=TaskInput,
        responses={200: ReceiptSerializer, 201: ReceiptSerializer, 409: ErrorSerializer},
    )
    def create(self, request: Request) -> Response:
        """Store a task. 201 means that it is on disk, and 200 that it already was."""
        task = build_task(calling_participant(request) or self.named_participant(), request.data)
        if not Song.objects.filter(song_title=task.song_title, studies=task.study_id).exists():
            raise ValidationError({"song_title": "The study has no song with this title."})
        task, created = store_task(task)
        receipt = {"id": task.pk, "upload_id": task.upload_id}
        return Response(receipt, status.HTTP_201_CREATED if created else status.HTTP_200_OK)

    @extend_schema(request=RatingInput, responses={200: RatingInput, 409: ErrorSerializer})
    def partial_update(self, request: Request, upload_id: str) -> Response:
        """Add the rating that follows a take. A rating is written once."""
        task = self.get_object()
        rate_task(task, request.data)
        return Response(RatingInput(task).data)

    def named_participant(self) -> Participant:
        try:
            user_id = serializers.CharField().run_validation(self.request.data.get("user_id"))
            return participants_for(self.request).get(user_id=user_id)
        except (ValidationError, Participant.DoesNotExist):
            raise ValidationError(
                {"user_id": "No participant in a study that you own has this id."}
            ) from None
