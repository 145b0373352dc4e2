"""Which rows an export holds."""

import hashlib
import secrets
import uuid
from dataclasses import dataclass, field
from typing import Any

from django.db.models import F, Q, QuerySet

from collection.models import Participant, Song, Study, Task, VoiceTake


@dataclass(frozen=True)
class Selection:
    """One study, or the whole server.

    `everything` adds previews and excluded takes. A `release` keeps only those who agreed to
    publication, and never a preview.
    """

    study: Study | None = None
    release: bool = False
    everything: bool = False
    missing_files: list[str] = field(default_factory=list, init=False)
    # Never stored, so nobody can trace a release's ids back or link two releases by them.
    _key: bytes = field(default_factory=secrets.token_bytes, init=False, repr=False)

    def studies(self) -> QuerySet[Study]:
        if self.study:
            return Study.objects.filter(pk=self.study.pk)
        if self.release:
            return Study.objects.filter(pk__in=self.users().values("study"))
        return Study.objects.all()

    def songs(self) -> QuerySet[Song]:
        """A study's songs include any that were tapped and have since left it."""
        if self.study is None and not self.release:
            return Song.objects.all()
        listed = Study.songs.through.objects.filter(study__in=self.studies()).values("song")
        tapped = Song.objects.filter(song_title__in=self.tasks().values("song"))
        return Song.objects.filter(Q(pk__in=listed) | Q(pk__in=tapped.values("pk")))

    def users(self) -> QuerySet[Participant]:
        users = Participant.objects.filter(self._in_study())
        if self.release:
            return users.filter(may_publish=True, preview=False)
        return users if self.everything else users.filter(preview=False)

    def tasks(self) -> QuerySet[Task]:
        tasks = Task.objects.all() if self.everything else Task.objects.in_results()
        if self.release:
            tasks = tasks.filter(user__may_publish=True, preview=False)
            tasks = tasks.exclude(pk__in=_with_typed_titles())
        return tasks.filter(self._in_study())

    def left_out(self) -> dict[str, int]:
        """How many rows the server holds beyond this selection, for the manifest."""
        users = Participant.objects.filter(self._in_study())
        tasks = Task.objects.filter(self._in_study())
        return {
            "users": users.count() - self.users().count(),
            "tasks": tasks.count() - self.tasks().count(),
        }

    def fresh_id(self, column: str, value: str) -> str:
        """A random-looking id that stands for the value throughout this one export."""
        if not value:
            return value
        digest = hashlib.blake2b(f"{column} {value}".encode(), key=self._key, digest_size=16)
        return str(uuid.UUID(bytes=digest.digest(), version=4)).upper()

    def _in_study(self) -> Q:
        return Q(study=self.study) if self.study else Q()


def _with_typed_titles() -> QuerySet[VoiceTake, Any]:
    """A song of the singer's own choice that the server does not know is named in free text."""
    chosen = VoiceTake.objects.filter(part=VoiceTake.Part.OWN_CHOICE, task__song__published=False)
    in_study = chosen.filter(task__song__studies=F("task__study"))
    return chosen.exclude(pk__in=in_study.values("pk")).values("task")
