"""A study's results as one structured array, read in a single pass over its tasks."""

from typing import Any

import numpy as np
from django.db.models import ExpressionWrapper, F, Field
from numpy.typing import NDArray

from collection.models import Song, Study, Task

# A row for each take. Every column is a float, and NaN where the database has no value.
Takes = NDArray[np.void]


def _unconverted(column: str) -> Any:
    """Making a bool of each row's value would take longer than the query."""
    return ExpressionWrapper(F(column), Field())


_STORED: dict[str, Any] = {
    "person": "user__pk",
    "song": "song__pk",
    "memory": "with_music",
    "taps": "tap_count",
    "excluded": _unconverted("excluded"),
    "sung": _unconverted("sung"),
    "familiarity": "song_familiarity",
    "helpful": "audio_helpful",
    "training": "user__instrument_training",
    "rank": "score__rank",
    "rhythm_rank": "score__rhythm_rank",
    "melody_rank": "score__melody_rank",
    "both_rank": "score__both_rank",
}
_ROW = np.dtype([(name, np.float64) for name in _STORED])


class Results:
    """The tapped `takes` and `sung` takes that count, and how many tasks were skipped or excluded.

    `recalled` says, for each take, whether its maker tapped that song from long-term memory.
    """

    def __init__(self, study: Study, song: Song | None = None) -> None:
        stored = study.tasks.filter(preview=False)
        if song is not None:
            stored = stored.filter(song=song)
        tasks = np.fromiter(stored.values_list(*_STORED.values()).iterator(), _ROW)

        # The two tasks of a trial share its song and person, and the first holds its rating.
        keys = tasks["person"] * (tasks["song"].max(initial=0) + 1) + tasks["song"]
        trial = np.unique(keys, return_inverse=True)[1]
        long_term = tasks["memory"] == Task.Memory.LONG_TERM
        ratings = np.full(len(tasks), np.nan)
        ratings[trial[long_term]] = tasks["familiarity"][long_term]
        unrated = np.isnan(tasks["familiarity"])
        tasks["familiarity"][unrated] = ratings[trial[unrated]]

        tapped, sung, excluded = tasks["taps"] > 0, tasks["sung"] == 1, tasks["excluded"] == 1
        counted = tapped & ~excluded
        self.takes: Takes = tasks[counted]
        self.recalled = np.isin(trial[counted], trial[long_term & tapped])
        self.sung: Takes = tasks[sung & ~excluded]
        self.skipped = int((~tapped & ~sung & ~excluded).sum())
        self.excluded = int(excluded.sum())


def training_quartiles(training: NDArray[np.float64]) -> tuple[float, float] | None:
    """Where the lowest quarter of the known values ends and the highest begins, if they differ."""
    known = training[~np.isnan(training)]
    if not len(known):
        return None
    low, high = np.quantile(known, [0.25, 0.75])
    return (float(low), float(high)) if low < high else None
