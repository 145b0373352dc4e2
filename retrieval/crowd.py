"""Keeping the crowd takes, which help searches find a song, in step with the collected tasks."""

import time
from collections.abc import Iterator
from typing import cast

import numpy as np
from django.db import transaction
from django.db.models import Count, QuerySet, Sum

from collection.models import Revision, Task
from retrieval.engine import Catalogue, Melody, Reference
from retrieval.matchers import configured_matcher, taps_of
from retrieval.models import CROWD, CrowdTake

SURVEY_EVERY_SECONDS = 20
# A survey reads every task, so with very many it rests this many times as long as it took.
REST_RATIO = 100
# Only a song's earliest takes are weighed, so that the choice settles as a study fills.
TAKES_WEIGHED = 60


def reusable_tasks() -> QuerySet[Task]:
    tasks = Task.objects.in_results().exclude(flags__contains="copy")
    return tasks.filter(user__may_reuse=True, song__published=True, tap_count__gt=0)


def crowd_references() -> Iterator[Reference]:
    # With a join, SQLite would read every task.
    chosen = reusable_tasks().filter(pk__in=CrowdTake.objects.values("task")).order_by("pk")
    for song, key, presses in chosen.values_list("crowdtake__song", "pk", "tap_data").iterator():
        yield Reference(song, Melody(np.subtract(presses, presses[0])), key, crowd=True)


class CrowdCurator:
    """Chooses again for each song whose takes or ground truth have changed, a song a step."""

    def __init__(self) -> None:
        self._survey_due = 0.0
        self._surveyed: dict[int, object] = {}
        self._weighed: dict[int, object] = {}
        self._pending: list[int] = []

    def step(self, catalogue: Catalogue) -> bool:
        if not self._pending and time.monotonic() >= self._survey_due:
            self._survey()
        if self._pending:
            self._choose(catalogue, self._pending[-1])
            self._pending.pop()
        return bool(self._pending)

    def _survey(self) -> None:
        started, revision = time.monotonic(), Revision.of(Revision.SONGS)
        takes = reusable_tasks().values_list("song__pk").annotate(Count("pk"), Sum("pk"))
        surveyed: dict[int, object] = {song: (revision, *summary) for song, *summary in takes}
        songs = surveyed.keys() | CrowdTake.objects.values_list("song", flat=True)
        self._pending = [
            song for song in songs if surveyed.get(song, ()) != self._surveyed.get(song)
        ]
        self._surveyed = surveyed
        rest = REST_RATIO * (time.monotonic() - started)
        self._survey_due = started + max(SURVEY_EVERY_SECONDS, rest)

    def _choose(self, catalogue: Catalogue, song: int) -> None:
        from retrieval.engine.taps.align import Aligner
        from retrieval.engine.taps.crowd import Take, choose_takes

        tasks = list(reusable_tasks().filter(song__pk=song).order_by("pk")[:TAKES_WEIGHED])
        truth = catalogue.keys[(catalogue.songs[catalogue.song_index] == song) & ~catalogue.crowd]
        evidence = ([task.pk for task in tasks], truth.tolist())
        if self._weighed.get(song) != evidence:
            takes = [Take(song, taps_of(task), task.user_id, task.pk) for task in tasks]
            aligner = cast(Aligner, configured_matcher("align"))
            _replace(song, {take.key for take in choose_takes(catalogue, takes, aligner=aligner)})
            self._weighed[song] = evidence


def _replace(song: int, task_ids: set[int]) -> None:
    stored = CrowdTake.objects.filter(song=song)
    if task_ids != set(stored.values_list("task", flat=True)):
        with transaction.atomic():
            stored.delete()
            takes = [CrowdTake(task_id=task_id, song_id=song) for task_id in task_ids]
            CrowdTake.objects.bulk_create(takes, ignore_conflicts=True)
            Revision.advance(CROWD)
