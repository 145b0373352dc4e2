"""Themes: people start a query at a passage that the song repeats, as VocalSearch observed."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .tables import RISE, UNIT

THEME_INTERVALS = 8
RATIO_STEP = UNIT * np.log(2) / 2  # Equal, 3:2, 2:1 and 3:1 each fall near the middle of a bin.
SLOTS = 1 << 18
MOST_REPEATS = 1000


@njit(cache=True, nogil=True)
def count_repeats(events: NDArray[np.int16], bounds: NDArray[np.int64], out: NDArray) -> None:
    """For each event, how often its melody has the passage that starts there.

    Passages are the same if their rhythm and their ups and downs are, at any pitch and tempo.
    """
    counts = np.zeros(SLOTS, np.int32)
    for r in range(len(bounds) - 1):
        first, stop = bounds[r], bounds[r + 1]
        symbols = np.zeros(stop - first, np.int64)
        for j in range(first + 2, stop):
            ratio = round((events[0, j] - events[0, j - 1]) / RATIO_STEP)
            symbols[j - first] = 3 * ratio + np.sign(events[RISE, j])

        slots = np.zeros(max(stop - first - THEME_INTERVALS, 0), np.int64)
        for j in range(len(slots)):
            for symbol in symbols[j + 2 : j + THEME_INTERVALS + 1]:
                slots[j] = (slots[j] * 40_503 + symbol) % (SLOTS - 5)
            counts[slots[j]] += 1
        for j in range(stop - first):
            out[first + j] = min(counts[slots[j]], MOST_REPEATS) if j < len(slots) else 1
        for slot in slots:
            counts[slot] = 0
