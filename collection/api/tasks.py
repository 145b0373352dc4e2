from typing import Any, cast

from django.db.models import QuerySet
from django_filters import CharFilter, FilterSet, IsoDateTimeFilter
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status, viewsets
from rest_framework.exceptions import ValidationError
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from collection.api.access import participants_for, tasks_for
from collection.api.authentication import IsParticipant
from collection.api.errors import ErrorSerializer
from collection.models import Enrolment, Participant, Task
from collection.studies.takes import Take, receive_take, store_in_study
from collection.tasks.rating import rate_tasks, read_rating
from collection.tasks.storing import build_task
from collection.tasks.validation import RatingInput, TaskInput

TRIAL_POSITION = serializers.IntegerField(
    min_value=1,
    max_value=1_000_000,
    required=False,
    allow_null=True,
    help_text="The position of one of the session's trials, which then decides the song.",
)


class TakeInput(TaskInput):
    trial = TRIAL_POSITION

    class Meta(TaskInput.Meta):
        fields = (*TaskInput.Meta.fields, "trial")  # type: ignore[assignment]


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
            "sung",
            "plays",
            "flags",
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


def read_take(enrolment: Enrolment, sent: Any) -> Take:
    task = build_task(cast(Participant, enrolment.participant), sent)
    try:
        return Take(task, enrolment, TRIAL_POSITION.run_validation(sent.get("trial")))
    except ValidationError as error:
        raise ValidationError({"trial": error.detail}) from None


def receipt_for(task: Task) -> dict[str, Any]:
    return {"id": task.pk, "upload_id": task.upload_id}


class TaskViewSet(viewsets.ReadOnlyModelViewSet[Task]):
    """The `tasks` table. A participant reads and writes only their own rows."""

    queryset = Task.objects.none()
    serializer_class = TaskSerializer
    permission_classes = [IsParticipant | IsAuthenticated]
    filterset_class = TaskFilter
    lookup_field = "upload_id"
    lookup_value_regex = r"[\w:-]+"

    def get_queryset(self) -> QuerySet[Task]:
        return tasks_for(self.request).select_related("study")

    @extend_schema(
        request=TakeInput,
        responses={200: ReceiptSerializer, 201: ReceiptSerializer, 409: ErrorSerializer},
    )
    def create(self, request: Request) -> Response:
        """Store a task. 201 means that it is on disk, and 200 that it already was."""
        if isinstance(request.auth, Enrolment):
            task, created = receive_take(read_take(request.auth, request.data))
        else:
            task, created = store_in_study(build_task(self.named_participant(), request.data))
        return Response(
            receipt_for(task), status.HTTP_201_CREATED if created else status.HTTP_200_OK
        )

    @extend_schema(request=RatingInput, responses={200: RatingInput, 409: ErrorSerializer})
    def partial_update(self, request: Request, upload_id: str) -> Response:
        """Add the rating that follows a take. A rating is written once."""
        task = self.get_object()
        [stored] = rate_tasks([read_rating(task.user_id, upload_id, request.data)])
        return Response(stored)

    def named_participant(self) -> Participant:
        try:
            user_id = serializers.CharField().run_validation(self.request.data.get("user_id"))
            return participants_for(self.request).get(user_id=user_id)
        except (ValidationError, Participant.DoesNotExist):
            raise ValidationError(
                {"user_id": "No participant in a study that you own has this id."}
            ) from None
