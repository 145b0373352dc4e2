from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django_filters import CharFilter, FilterSet
from rest_framework import mixins, serializers, viewsets
from rest_framework.exceptions import PermissionDenied, ValidationError
from rest_framework.permissions import IsAuthenticated

from collection.api.access import participants_for, studies_for
from collection.api.authentication import IsParticipant, calling_participant
from collection.api.errors import Conflict
from collection.models import Participant


class UserSerializer(serializers.ModelSerializer[Participant]):
    study = serializers.CharField(source="study.slug", read_only=True)

    class Meta:
        model = Participant
        fields = ("id", *Participant.PAPER_COLUMNS, "study", "preview", "may_reuse", "may_publish")
        read_only_fields: tuple[str, ...] = ("user_id", "preview", "may_reuse", "may_publish")


class NewUserSerializer(UserSerializer):
    study = serializers.SlugField(source="study.slug")
    user_id = serializers.RegexField(r"\A[\w-]+\Z", max_length=100, required=False)

    class Meta(UserSerializer.Meta):
        read_only_fields = ()


class UserFilter(FilterSet):
    study = CharFilter("study__slug", help_text="A study's slug.")

    class Meta:
        model = Participant
        fields = ("gender", "native_language", "handedness", "preview")


class UserViewSet(
    mixins.CreateModelMixin, mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet[Participant]
):
    """The `users` table. A participant sees and answers for only their own row."""

    queryset = Participant.objects.none()
    permission_classes = [IsParticipant | IsAuthenticated]
    filterset_class = UserFilter
    http_method_names = ["get", "head", "post", "patch"]
    lookup_field = "user_id"

    def get_queryset(self) -> QuerySet[Participant]:
        return participants_for(self.request).select_related("study")

    def get_serializer_class(self) -> type[UserSerializer]:
        return NewUserSerializer if self.action == "create" else UserSerializer

    def perform_create(self, serializer: serializers.BaseSerializer[Participant]) -> None:
        if calling_participant(self.request):
            raise PermissionDenied("Only a study's owners can add participants.")
        slug = serializer.validated_data["study"]["slug"]
        study = studies_for(self.request).filter(slug=slug).first()
        if study is None:
            raise ValidationError({"study": "You own no study with this slug."})
        try:
            with transaction.atomic():
                serializer.save(study=study)
        except IntegrityError:
            raise Conflict({"user_id": "Another participant has this id."}) from None

    def perform_update(self, serializer: serializers.BaseSerializer[Participant]) -> None:
        participant = serializer.instance
        assert participant is not None
        for name, answer in serializer.validated_data.items():
            setattr(participant, name, answer)
        # A plain save() would bring back a participant who withdrew a moment ago.
        Participant.objects.filter(pk=participant.pk).update(**serializer.validated_data)
