"""Where a pitch track's notes start and stop."""

from itertools import pairwise

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..melody import Floats
from .hum import steadiness, voiced_runs

NEW_NOTE = 1.5  # Squared semitones, summed over frames, that a further note must explain.
SHORTEST_NOTE = 3  # Frames.
LONGEST_NOTE = 200


def note_frames(pitch: Floats) -> NDArray[np.int64]:
    """The first frame of each note, and the frame after its last. Shape (notes, 2)."""
    notes = [
        (start + first, start + stop)
        for start, end in voiced_runs(pitch)
        if end - start >= SHORTEST_NOTE
        for first, stop in pairwise(_boundaries(pitch[start:end], steadiness(pitch[start:end])))
    ]
    return np.array(notes, dtype=np.int64).reshape(-1, 2)


@njit(cache=True, nogil=True)
def _boundaries(pitch: Floats, weights: Floats) -> list[int]:
    """The split into level stretches with the least squared error, glides counting for little."""
    size = len(pitch) + 1
    weight, total, squares = np.zeros(size), np.zeros(size), np.zeros(size)
    least, previous = np.full(size, np.inf), np.zeros(size, np.int64)
    least[0] = 0
    for frame in range(len(pitch)):
        stop = frame + 1
        weight[stop] = weight[frame] + weights[frame]
        total[stop] = total[frame] + weights[frame] * pitch[frame]
        squares[stop] = squares[frame] + weights[frame] * pitch[frame] ** 2
        for start in range(max(stop - LONGEST_NOTE, 0), stop - SHORTEST_NOTE + 1):
            explained = (total[stop] - total[start]) ** 2 / (weight[stop] - weight[start])
            cost = least[start] + squares[stop] - squares[start] - explained + NEW_NOTE
            if cost < least[stop]:
                least[stop], previous[stop] = cost, start
    boundaries = [len(pitch)]
    while boundaries[-1]:
        boundaries.append(previous[boundaries[-1]])
    return boundaries[::-1]
