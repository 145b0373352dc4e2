"""The lyrics survey by which the paper chose its songs (section 2.1)."""

from __future__ import annotations

import secrets
from typing import NamedTuple

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from collection.models import Song, Study


def new_key() -> str:
    return secrets.token_urlsafe(12)


class Standing(NamedTuple):
    song: Song
    yes: int
    maybe: int
    no: int

    @property
    def score(self) -> int:
        return self.yes - self.no


class Survey(models.Model):
    MAX_SONGS = 300

    study = models.OneToOneField(Study, models.CASCADE)
    key = models.CharField(max_length=16, unique=True, default=new_key)
    is_open = models.BooleanField(default=True)
    songs = models.ManyToManyField(Song, related_name="surveys")

    class Meta:
        db_table = "surveys"

    def get_absolute_url(self) -> str:
        return reverse("survey", args=[self.key])

    def respondents(self) -> int:
        return self.answers.values("reply").distinct().count()

    def ranking(self) -> list[Standing]:
        """By yes minus no; then by the most who said yes, and by title."""
        tallies = self.answers.values_list("song", "knows").annotate(models.Count("pk"))
        counts = {(song, knows): count for song, knows, count in tallies}
        standings = [
            Standing(song, *(counts.get((song.pk, knows), 0) for knows in SurveyAnswer.Knows))
            for song in self.songs.order_by("song_title")
        ]
        return sorted(standings, key=lambda standing: (-standing.score, -standing.yes))


class SurveyAnswer(models.Model):
    class Knows(models.IntegerChoices):
        YES = 1, _("Yes")
        MAYBE = 0, _("Maybe")
        NO = -1, _("No")

    survey = models.ForeignKey(Survey, models.CASCADE, related_name="answers")
    reply = models.UUIDField(help_text="Made with the form, so that sending it twice counts once.")
    song = models.ForeignKey(Song, models.CASCADE)
    knows = models.SmallIntegerField(choices=Knows)

    class Meta:
        db_table = "survey_answers"
        constraints = [
            models.UniqueConstraint(fields=["survey", "reply", "song"], name="one_answer_a_song")
        ]
