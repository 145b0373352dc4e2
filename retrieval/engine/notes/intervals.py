"""Melodies as intervals in semitones, and the three ways to spell them.

Each spelling refines the one before. Contour keeps an interval's direction. Modulo-12 adds its
size within an octave, where an octave is 12 and not 0. Exact adds its number of octaves.
"""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

WIDEST = 48
BREAK = -128  # Stands in for the interval into a note that continues no melody.

Intervals = NDArray[np.int8]


class Spelling(StrEnum):
    CONTOUR = "contour"
    MODULO_12 = "mod12"
    EXACT = "exact"


def intervals_between(pitches: NDArray[np.floating]) -> Intervals:
    """One interval fewer than pitches. A missing pitch makes a break on each side."""
    semitones = np.rint(np.diff(pitches)).clip(-WIDEST, WIDEST)
    return np.nan_to_num(semitones, nan=BREAK).astype(np.int8)


def spell(intervals: Intervals, spelling: Spelling) -> Intervals:
    """Symbols that are equal where this spelling cannot tell the intervals apart."""
    if spelling is Spelling.EXACT:
        return intervals
    symbols = np.sign(intervals)
    if spelling is Spelling.MODULO_12:
        symbols *= (np.abs(intervals) - 1) % 12 + 1
    return np.where(intervals == BREAK, intervals, symbols)
