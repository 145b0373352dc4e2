"""Songs, their ground truth and their sound."""

from __future__ import annotations

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models, transaction

from collection.formats.notes import Notes
from collection.prepared import Prepared


class Recording(models.Model):
    """A song's audio. Rows never change, so a trial can point at what was really heard."""

    sha256 = models.CharField(max_length=64, unique=True)
    file = models.FileField(upload_to="songs", max_length=200)
    content_type = models.CharField(max_length=50)

    class Meta:
        db_table = "recordings"


class SongQuerySet(models.QuerySet["Song"]):
    def visible_to(self, account: User) -> SongQuerySet:
        """Published songs, the account's own, and those in studies that it may see."""
        from collection.models.studies import Study

        if account.is_superuser:
            return self
        in_studies = Study.songs.through.objects.filter(study__in=Study.objects.visible_to(account))
        return self.filter(
            models.Q(published=True)
            | models.Q(owner=account)
            | models.Q(pk__in=in_studies.values("song"))
        )

    def owned_by(self, account: User) -> SongQuerySet:
        return self if account.is_superuser else self.filter(owner=account)


class Song(models.Model):
    PAPER_COLUMNS = (
        "filename",
        "song_title",
        "artist",
        "year",
        "start_time",
        "end_time",
        "song_section",
    )

    class Section(models.TextChoices):
        MAIN_THEME = "MT"
        CHORUS = "C"
        OTHER = "O"

    filename = models.CharField(max_length=255, blank=True)
    song_title = models.CharField("title", max_length=255, unique=True)
    artist = models.CharField(max_length=255, blank=True)
    year = models.IntegerField(null=True, blank=True)
    start_time = models.FloatField(null=True, blank=True, help_text="Seconds into the whole song.")
    end_time = models.FloatField(null=True, blank=True, help_text="Seconds into the whole song.")
    song_section = models.CharField(max_length=20, choices=Section, blank=True)

    lyrics = models.TextField(blank=True)
    recording = models.ForeignKey(Recording, models.PROTECT, null=True, blank=True)
    # Stimuli keep the name of what was shown, so a replaced file must stay in storage.
    score_image = models.FileField(upload_to="scores", max_length=200, blank=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    published = models.BooleanField(default=False, help_text="Anyone can find and play its notes.")

    objects = SongQuerySet.as_manager()

    class Meta:
        db_table = "songs"

    def __str__(self) -> str:
        return self.song_title

    @transaction.atomic
    def rename(self, title: str) -> None:
        """The title is the key that tasks hold, so both tables change together."""
        self.tasks.update(song=title)
        self.song_title = title
        self.save(update_fields=["song_title"])

    def ground_truth(self) -> Melody | None:
        return best_melodies([self.pk]).get(self.pk)


class Melody(models.Model):
    """One line of notes from a song's file. Its notes never change: other notes are a new row."""

    song = models.ForeignKey(Song, models.CASCADE, related_name="melodies")
    position = models.PositiveSmallIntegerField(default=0, help_text="The likeliest comes first.")
    label = models.CharField(max_length=100, blank=True)
    in_use = models.BooleanField(default=True, help_text="Searched, and scored against.")
    packed_notes = models.BinaryField()

    class Meta:
        db_table = "melodies"
        verbose_name_plural = "melodies"

    @property
    def notes(self) -> Notes:
        return Notes.from_bytes(bytes(self.packed_notes))


def best_melodies(songs: list[int]) -> dict[int, Melody]:
    return {melody.song_id: melody for melody in _melodies_best_last(songs)}


@Prepared
def _melodies_best_last(songs: list[int]) -> models.QuerySet[Melody]:
    return Melody.objects.filter(song__in=songs, in_use=True).order_by("-position", "-pk")
