"""How many trials each of a study's songs has, for dealing the least covered first.

Counting takes longer as a study grows, so each process keeps its count and adds what it deals. It
counts afresh before it has added a hundredth, which in a small study means at every deal.
"""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, Q
from django.utils import timezone

from collection.models import Trial

UNCOUNTED_SHARE = 0.01
# Other processes deal too, and reservations run out.
FRESH_SECONDS = 60


@dataclass
class Coverage:
    trials: Counter[int]  # By song.
    allowance: float  # Of trials, before the next count.
    stale_at: float

    def add(self, songs: Iterable[int]) -> None:
        for song in songs:
            self.trials[song] += 1
            self.allowance -= 1


_kept: dict[int, Coverage] = {}


def coverage_of(study: int, *, to_deal: int) -> Coverage:
    kept = _kept.get(study)
    if kept is None or kept.allowance < to_deal or kept.stale_at < time.monotonic():
        counting = Q(counts_until=None) | Q(counts_until__gt=timezone.now())
        counts = (
            Trial.objects.filter(counting, study=study).values_list("song").annotate(n=Count("*"))
        )
        trials = Counter(dict(counts))
        stale_at = time.monotonic() + FRESH_SECONDS
        kept = _kept[study] = Coverage(trials, trials.total() * UNCOUNTED_SHARE, stale_at)
    return kept
