"""Keeping every task's score current.

The scorer holds no state that matters: the work to do is whatever lacks a current score, so it
catches up by itself after a crash. New uploads come first; a slower sweep over all tasks finds
scores that a change of matcher or ground truth has outdated.
"""

import time
from contextlib import suppress

from django.db import IntegrityError, connection
from django.db.models import Max, Q, QuerySet

from collection.models import Revision, Task
from retrieval.listening import listen
from retrieval.matchers import taps_of
from retrieval.models import Score
from retrieval.scoring import CandidateCache, matcher_version, score_task

BATCH = 100
BATCH_SECONDS = 1
SWEEP_WINDOW = 2000
SWEEP_EVERY_SECONDS = 120
# PostgreSQL may commit a task after others with higher ids.
LATE_COMMIT_WINDOW = 500


class Scorer:
    def __init__(self) -> None:
        self._revision = ""
        self._candidates = CandidateCache()
        self._newest_seen: int = Task.objects.aggregate(newest=Max("pk", default=0))["newest"]
        self._swept_to: int | None = None
        self._sweep_due = 0.0

    def step(self) -> bool:
        """Do a short piece of work, and say whether there may be more."""
        revision = Revision.of(Revision.SONGS, Revision.STUDIES)
        if revision != self._revision:
            self._revision, self._candidates = revision, CandidateCache()
            self._swept_to = 0
        elif self._swept_to is None and time.monotonic() >= self._sweep_due:
            self._swept_to = 0
        uploads_waiting = self._score_uploads()
        return self._sweep() or uploads_waiting

    def catch_up(self) -> None:
        while self.step():
            pass

    def _score_uploads(self) -> bool:
        recent = _scorable().filter(pk__gt=self._newest_seen - LATE_COMMIT_WINDOW)
        waiting = list(recent.filter(score=None).values_list("pk", flat=True)[: BATCH + 1])
        if not waiting:
            return False
        reached = self._score(waiting)
        self._newest_seen = max(self._newest_seen, reached)
        return reached < waiting[-1]

    def _sweep(self) -> bool:
        if self._swept_to is None:
            return False
        columns = ("pk", "study", "song", "score__matcher_version", "score__truth_version")
        rows = list(_scorable().filter(pk__gt=self._swept_to).values_list(*columns)[:SWEEP_WINDOW])
        if not rows:
            self._swept_to, self._sweep_due = None, time.monotonic() + SWEEP_EVERY_SECONDS
            return False
        matcher, candidates = matcher_version(), self._candidates.for_task
        outdated = [
            pk
            for pk, study, title, *versions in rows
            if versions != [matcher, candidates(study, title).truth_version]
        ]
        self._swept_to = self._score(outdated) if outdated else rows[-1][0]
        return True

    def _score(self, task_ids: list[int]) -> int:
        """Score the first few of these tasks, and return the id that it got to."""
        batch, deadline, scores = task_ids[:BATCH], time.monotonic() + BATCH_SECONDS, []
        tasks = _scorable().filter(pk__in=batch).select_related("voice")
        for task in tasks.only("study", "song", "voice", "tap_data", "tap_off_data", "tap_y_data"):
            query = listen(task.voice) if hasattr(task, "voice") else taps_of(task)
            candidates = self._candidates.for_task(task.study_id, task.song_title)
            scores.append(score_task(task, query, candidates))
            if time.monotonic() > deadline:
                break
        if not scores:
            return batch[-1]
        _save(scores)
        return scores[-1].task_id


def _scorable() -> QuerySet[Task]:
    return Task.objects.filter(Q(tap_count__gt=0) | Q(voice__isnull=False)).order_by("pk")


def _save(scores: list[Score]) -> None:
    """One statement, so that this low-priority process never runs Python with the write lock."""
    key, *others = columns = [field.attname for field in Score._meta.concrete_fields]
    row = f"({', '.join(['%s'] * len(columns))})"
    sql = (
        f"INSERT INTO scores ({', '.join(columns)}) VALUES {', '.join([row] * len(scores))} "
        f"ON CONFLICT ({key}) DO UPDATE SET {', '.join(f'{c} = excluded.{c}' for c in others)}"
    )
    # If a participant has withdrawn meanwhile, the others' tasks are scored again.
    with suppress(IntegrityError), connection.cursor() as cursor:
        cursor.execute(sql, [getattr(score, column) for score in scores for column in columns])
