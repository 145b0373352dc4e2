"""Telling two songs apart (Table 6): their takes, ranked against those two alone."""

import numpy as np

from collection.models import Song, Study
from qbtserver.console.analysis.accuracy import MATCHER_LABELS, matchers_table
from qbtserver.console.analysis.table import Table
from retrieval.scoring import Candidates, score_task


def pair_table(study: Study, first: Song, second: Song) -> Table:
    pair = Candidates(Song.objects.filter(pk__in=[first.pk, second.pk]))
    tasks = study.tasks.in_results().filter(song__in=[first, second], tap_count__gt=0)
    scores = (score_task(task, pair) for task in tasks.iterator())
    ranks = np.fromiter(
        (tuple(getattr(score, column) for column in MATCHER_LABELS) for score in scores),
        [(column, np.float64) for column in MATCHER_LABELS],
    )
    return matchers_table(ranks, tops=(1,))._replace(caption=f"“{first}” or “{second}”?")
