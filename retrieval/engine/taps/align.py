"""Align taps with notes while tracking the tempo."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..catalogue import Catalogue
from ..melody import Taps
from ..ranking import Ranking, softmax

STEPS = ((1, 1, 0.0), (1, 2, 2.25), (1, 3, 5.2), (2, 1, 4.9), (3, 1, 7.5), (2, 2, 2.74))


class Aligner:
    name = "align"
    version = "0"
    query_type = Taps

    def match(
        self, catalogue: Catalogue, query: Taps, *, limit: int | None = None, crowd: bool = True
    ) -> Ranking:
        taps = query.onsets[np.diff(query.onsets, prepend=-np.inf) > 0.03][:100]
        costs = np.full(len(catalogue.keys), np.inf)
        if len(taps) > 1:
            _align(taps, catalogue.onsets, catalogue.offsets, costs)
        costs += np.where(catalogue.crowd, 2 if crowd else np.inf, 0)
        return Ranking(
            catalogue,
            costs,
            passage=lambda reference: catalogue.span(reference, 0, len(taps) - 1),
            calibrate=lambda costs: softmax(costs / 2),
        )

    def warm_up(self, catalogue: Catalogue) -> None:
        self.match(catalogue, Taps([0, 1, 2]))


@njit(cache=True, nogil=True)
def _align(taps: NDArray, onsets: NDArray, offsets: NDArray, out: NDArray) -> None:
    for r in range(len(out)):
        notes = onsets[offsets[r] : offsets[r + 1]]
        if len(notes) < 2:
            continue
        cost = np.full((len(taps), len(notes)), 1e9)
        tempo = np.zeros_like(cost)
        cost[0] = 8
        cost[0, 0] = 0
        for i in range(1, len(taps)):
            for j in range(1, len(notes)):
                for a, b, price in STEPS:
                    if a > i or b > j or notes[j] <= notes[j - b]:
                        continue
                    span = taps[i] - taps[i - a]
                    before = tempo[i - a, j - b]
                    error = np.log(span / (notes[j] - notes[j - b])) - before
                    z = abs(error) / (0.14 + 0.023 / span + 0.16 / i)
                    step = min(z * z / 2, 1.12 * z + 0.5)
                    after = before + min(max(error, -0.25), 0.25) / 2
                    if i == a:
                        after = min(max(error, -1.2), 1.2)
                        step = 2.23 * error * error
                    if cost[i - a, j - b] + step + price < cost[i, j]:
                        cost[i, j] = cost[i - a, j - b] + step + price
                        tempo[i, j] = after
            cost[i, -1] = min(cost[i, -1], cost[i - 1, -1] + 1.21)
        out[r] = cost[-1].min()
