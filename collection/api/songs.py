from django.db.models import QuerySet
from django_filters import CharFilter, FilterSet
from rest_framework import serializers, viewsets

from collection.api.access import account, studies_for
from collection.models import Song


class SongSerializer(serializers.ModelSerializer[Song]):
    class Meta:
        model = Song
        fields = ("id", *Song.PAPER_COLUMNS, "lyrics", "published")


class SongFilter(FilterSet):
    study = CharFilter(method="in_study", help_text="A study's slug.")

    class Meta:
        model = Song
        fields = ("song_title", "artist", "published")

    def in_study(self, songs: QuerySet[Song], _name: str, slug: str) -> QuerySet[Song]:
        return songs.filter(studies__in=studies_for(self.request).filter(slug=slug))


class SongViewSet(viewsets.ReadOnlyModelViewSet[Song]):
    """The `songs` table, for experimenters. Songs come in by import, with their ground truth."""

    queryset = Song.objects.none()
    serializer_class = SongSerializer
    filterset_class = SongFilter

    def get_queryset(self) -> QuerySet[Song]:
        return Song.objects.visible_to(account(self.request))
