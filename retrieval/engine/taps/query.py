"""A query as the aligner reads it."""

import numpy as np

from ..melody import Floats, Taps
from .features import Table, tap_block
from .layout import describe, distinct
from .screen import coarsen

MOST_TAPS = 200  # More than a minute of tapping. Later taps would add time, and no certainty.
LONGEST_PAUSE = 60.0
FEWEST_HEIGHTS = 5
TRUST = 0.7
# The share of moves that go the commoner way. Few tunes exceed the first, and climbers the second.
TUNEFUL, CLIMBING = 0.65, 0.8
NO_HEIGHTS = np.zeros(0, np.float32)


class PreparedTaps:
    """
    Attributes
    ----------
    kept
        The indices of the taps that are aligned. Below two, there are no further attributes.
    block, coarse
        The taps for the aligner, and for the screen.
    heights, trust
        Heights in units of their mean change, and the chance that they draw the tune. If that is
        0, `heights` is empty.
    """

    def __init__(self, taps: Taps) -> None:
        onsets = np.zeros(len(taps), np.float32)
        onsets[1:] = np.minimum(taps.onsets[1:] - taps.onsets[:-1], LONGEST_PAUSE).cumsum()
        self.kept = distinct(_read_only(onsets))[:MOST_TAPS]
        if len(self.kept) < 2:
            return
        onsets = _read_only(onsets[self.kept])
        unpitched = _read_only(np.zeros(len(onsets), np.float32))
        offsets = _read_only(np.array([0, len(onsets)]))
        events, bounds, _ = map(_read_only, describe(onsets, unpitched, offsets))
        self.block = tap_block(events, bounds)
        self.coarse = coarsen(events, bounds)
        self.heights, self.trust = NO_HEIGHTS, 0.0
        if taps.heights is not None:
            self.heights, self.trust = _judge_heights(taps.heights[self.kept])

    def __len__(self) -> int:
        return len(self.kept)


def _judge_heights(heights: Floats) -> tuple[Table, float]:
    """Some people tap in one spot, and some climb the screen through each line of the lyrics."""
    known = np.flatnonzero(np.abs(heights) < 1e30)
    if len(known) < max(FEWEST_HEIGHTS, len(heights) / 2):
        return NO_HEIGHTS, 0.0
    moves = np.diff(np.interp(np.arange(len(heights)), known, heights[known]))
    usual = np.abs(moves).mean()
    if not usual > 0:
        return NO_HEIGHTS, 0.0
    # A few imagined moves each way keep a short run up a scale from looking like a climb.
    one_way = (max((moves > 0).sum(), (moves < 0).sum()) + 2) / (len(moves) + 4)
    trust = float(np.interp(one_way, [TUNEFUL, CLIMBING], [TRUST, 0]))
    if not trust:
        return NO_HEIGHTS, 0.0
    return np.cumsum([0, *(moves / usual)], dtype=np.float32), trust


def _read_only(array: np.ndarray) -> np.ndarray:
    """As a catalogue's arrays are, so that one compilation of a kernel serves both."""
    array.flags.writeable = False
    return array
