"""Which notes fall on the beat, judged from their onsets alone. People omit the others."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .tables import UNIT

NEIGHBOURS, NEAREST = 12, 6
TOLERANCE = 0.25  # Of the median interval.


@njit(cache=True, nogil=True, error_model="numpy", fastmath=True)
def weigh_beats(onsets: NDArray[np.float32], bounds: NDArray[np.int64], out: NDArray) -> None:
    """For each event, how much better than most it sits on a grid with the events around it.

    The grid's pulse is the median interval, and twice that. Long notes count for more.
    """
    for r in range(len(bounds) - 1):
        times = onsets[bounds[r] : bounds[r + 1]]
        if len(times) < 4:
            continue
        intervals = np.empty(len(times) - 1)
        for j in range(len(intervals)):
            intervals[j] = times[j + 1] - times[j]
        pulse = np.median(intervals)
        weights, totals = np.ones(len(times)), np.full(len(times), 0.1)
        for j in range(len(intervals)):
            weights[j] = min(intervals[j] / pulse, 2)

        support = np.zeros(len(times))
        for apart in range(1, NEIGHBOURS + 1):
            for j in range(len(times) - apart):
                pulses = (times[j + apart] - times[j]) / pulse
                agreement = _on_grid(pulses, 1) + _on_grid(pulses, 2)
                for one, other in ((j, j + apart), (j + apart, j)):
                    support[one] += agreement * weights[other]
                    totals[one] += weights[other]
        for j in range(len(times)):
            support[j] /= totals[j]
        for j in range(len(times)):
            nearest = support[max(j - NEAREST, 0) : j + NEAREST + 1]
            out[bounds[r] + j] = 1.5 * UNIT * (support[j] - nearest.mean())


@njit(inline="always")
def _on_grid(pulses: float, period: int) -> float:
    return max(1 - abs(pulses - period * np.rint(pulses / period)) / TOLERANCE, 0)
