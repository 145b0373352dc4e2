"""A study: its songs, its design, and who may see it."""

from __future__ import annotations

import re

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from collection.demo import practice_tunes
from collection.models.design import StudyDesign
from collection.models.recruiting import StudyRecruiting
from collection.models.songs import Song


class StudyQuerySet(models.QuerySet["Study"]):
    def owned_by(self, account: User) -> StudyQuerySet:
        return self if account.is_superuser else self.filter(owners=account)

    def visible_to(self, account: User) -> StudyQuerySet:
        if account.is_superuser:
            return self
        return self.filter(
            models.Q(pk__in=account.owned_studies.all())
            | models.Q(pk__in=account.analysed_studies.all())
        )


class Study(StudyDesign, StudyRecruiting):
    class Status(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    slug = models.SlugField(unique=True, help_text="The last part of the study's link.")
    title = models.CharField(max_length=200)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    created_at = models.DateTimeField(auto_now_add=True)
    songs = models.ManyToManyField(Song, related_name="studies", blank=True)
    owners = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="owned_studies")
    analysts = models.ManyToManyField(
        settings.AUTH_USER_MODEL, related_name="analysed_studies", blank=True
    )
    legacy_key = models.CharField(
        max_length=43,
        unique=True,
        null=True,
        editable=False,
        help_text="The unguessable part of the 2013 client's base URL, if the study serves it.",
    )

    objects = StudyQuerySet.as_manager()

    class Meta:
        db_table = "studies"
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.slug])

    @property
    def practice_titles(self) -> list[str]:
        """Without any tune that is among the songs, whose lyrics-only task practice would spoil."""
        titles = [tune.title for tune in practice_tunes() if not self._has_song_like(tune.title)]
        return titles[: self.practice_trials]

    def _has_song_like(self, title: str) -> bool:
        words = [models.Q(song_title__icontains=word) for word in re.findall(r"\w+", title)]
        return self.songs.filter(*words).exists()
