"""Telling two songs apart (Table 6): their takes, ranked against those two alone.

Ranking thousands of takes would hold a page up for seconds, so each request ranks a batch and
keeps the ranks, and the page asks again until none are left.
"""

import numpy as np
from django.db import transaction
from django.db.models import QuerySet

from collection.models import Song, Study, Task
from qbtserver.console.analysis.accuracy import MATCHER_LABELS, matchers_table
from qbtserver.console.analysis.table import Table
from qbtserver.console.models import PairScore
from retrieval.matchers import taps_of
from retrieval.scoring import Candidates, matcher_version, score_task

BATCH = 140
RANKS = list(MATCHER_LABELS)


class PairTest:
    def __init__(self, study: Study, first: Song, second: Song) -> None:
        self._caption = f"“{first}” or “{second}”?"
        self._rivals = {first.song_title: second, second.song_title: first}
        self._candidates = Candidates(Song.objects.filter(pk__in=[first.pk, second.pk]))
        self._version = matcher_version() + self._candidates.truth_version
        self._takes = study.tasks.in_results().filter(song__in=[first, second], tap_count__gt=0)

    def advance(self) -> tuple[int, int]:
        """Rank another batch. Returns how many takes are ranked, and how many there are."""
        ids = list(self._takes.values_list("pk", flat=True))
        waiting = sorted(set(ids) - set(self._scores().values_list("task", flat=True)))
        batch = Task.objects.filter(pk__in=waiting[:BATCH])
        if waiting:
            self._keep([self._score(task) for task in batch], batch)
        return len(ids) - len(waiting[BATCH:]), len(ids)

    def table(self) -> Table:
        ranks = np.fromiter(self._scores().values_list(*RANKS), [(name, float) for name in RANKS])
        return matchers_table(ranks, tops=(1,))._replace(caption=self._caption)

    def _scores(self) -> QuerySet[PairScore]:
        return PairScore.objects.filter(task__in=self._takes, version=self._version)

    def _score(self, task: Task) -> PairScore:
        score = score_task(task, taps_of(task), self._candidates)
        ranks = {name: getattr(score, name) for name in RANKS}
        rival = self._rivals[task.song_title]
        return PairScore(task=task, rival=rival, version=self._version, **ranks)

    @staticmethod
    @transaction.atomic
    def _keep(scores: list[PairScore], batch: QuerySet[Task]) -> None:
        # A participant may have withdrawn meanwhile.
        stored = set(batch.values_list("pk", flat=True))
        PairScore.objects.bulk_create(
            [score for score in scores if score.task_id in stored],
            update_conflicts=True,
            unique_fields=["task", "rival"],
            update_fields=["version", *RANKS],
        )
