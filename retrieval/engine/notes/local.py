"""Local alignment (Smith and Waterman) of two strings of interval symbols."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .intervals import BREAK, Intervals

MATCH, MISMATCH, GAP = 1, -1, -2


@njit(cache=True, nogil=True)
def local_scores(query: Intervals, symbols: Intervals, offsets: NDArray) -> NDArray[np.int32]:
    """For each reference, the best score of any part of it against any part of `query`."""
    scores = np.zeros(len(offsets) - 1, dtype=np.int32)
    column = np.zeros(len(query), dtype=np.int32)
    for reference in range(len(scores)):
        best = 0
        for symbol in symbols[offsets[reference] : offsets[reference + 1]]:
            if symbol == BREAK:
                column[:] = 0
                continue
            diagonal = above = 0
            for i in range(len(query)):
                paired = diagonal + (MATCH if query[i] == symbol else MISMATCH)
                diagonal = column[i]
                above = max(0, paired, diagonal + GAP, above + GAP)
                column[i] = above
                best = max(best, above)
        scores[reference] = best
    return scores
