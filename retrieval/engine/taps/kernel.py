"""The alignment of taps with notes.

Cell (tap i, event j) holds the cost of the best path to it, and that path's log tempo. For a step,

    error  = tap span - note stretch - tempo          (the span as people tend to tap it)
    u      = |error| * sharpness * (short if error < 0 else long)
    cost  += both prices + ceiling * u² / (1 + u²) + slope * u
    tempo += both gains' product * (error, clipped to ±reach)

Every step takes at least one tap, so a row depends on earlier rows only, and each kind of step is
one branch-free loop over a block that the compiler turns into vector instructions.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .features import Table
from .tables import (
    CEILING,
    GAIN,
    IMPOSSIBLE,
    LEAVE,
    LONG,
    LONGEST_STEP,
    PAD,
    PRICE,
    REACH,
    SHARPNESS,
    SHORT,
    SLOPE,
    START,
    STEP_NOTES,
    STEP_TAPS,
    STEPS,
    STOP,
    STRETCH,
    TAIL,
    TAP_GAIN,
    TAP_SPAN,
    UNMATCHED,
)

ROWS = LONGEST_STEP + 1
ZERO, ONE = np.float32(0), np.float32(1)
LEAST_FACTOR = np.float32(0.1)  # Note terms that multiply are kept above this.
MOST_MISFIT = np.float32(2)
FAST = {"contract", "nnan", "nsz"}


@njit(cache=True, nogil=True, error_model="numpy")
def align_block(
    taps: Table, notes: Table, edges: Table, starts: NDArray[np.int64], heights: Table, rises: Table
) -> tuple[Table, NDArray[np.int32]]:
    """Return each reference's cost, and its path: for each tap an event, or UNMATCHED.

    `taps` is [tap, step, term], `notes` [step, term, column] and `edges` [term, column]. If there
    are `heights`, paths are also drawn toward matching `rises`, but costs are for rhythm alone.
    """
    count, width = len(taps), notes.shape[2]
    costs = np.full((ROWS, width), IMPOSSIBLE, np.float32)
    tempos = np.zeros((ROWS, width), np.float32)
    came_by = np.empty((count, width), np.int32)
    ends, last_taps = np.full(width, IMPOSSIBLE, np.float32), np.zeros(width, np.int32)
    guided = np.empty(width - PAD, np.float32)
    for column in range(PAD, width):
        costs[0, column] = edges[START, column]

    for i in range(1, count):
        cost, tempo = costs[i % ROWS], tempos[i % ROWS]
        cost[:] = IMPOSSIBLE
        for step in range(STEPS):
            before, back = i - STEP_TAPS[step], STEP_NOTES[step]
            if before < 0:
                continue
            source = costs[before % ROWS, PAD - back :]
            if len(heights):
                _guide(guided, source, heights[i] - heights[before], rises[back - 1, PAD:])
                source = guided
            source_tempo = tempos[before % ROWS, PAD - back :]
            target = cost[PAD:], tempo[PAD:], came_by[i, PAD:]
            _relax(target, source, source_tempo, taps[i, step], notes[step], np.int32(step))
        prices = edges[STOP if i == count - 1 else LEAVE]
        _finish(ends, last_taps, cost, prices, taps[i, 0, TAIL], np.int32(i))
    return _trace(ends, last_taps, came_by, starts, heights, rises)


@njit(nogil=True, error_model="numpy", fastmath=FAST)
def _relax(target: tuple, costs: Table, tempos: Table, tap: Table, notes: Table, step: int) -> None:
    best, best_tempo, came_by = target
    prices, stretches, gains = notes[PRICE, PAD:], notes[STRETCH, PAD:], notes[GAIN, PAD:]
    shorts, longs = notes[SHORT, PAD:], notes[LONG, PAD:]
    price, span, sharpness, gain = tap[PRICE], tap[TAP_SPAN], tap[SHARPNESS], tap[TAP_GAIN]
    reach, ceiling, slope = tap[REACH], tap[CEILING], tap[SLOPE]
    for j in range(len(best)):
        tempo, short, long = tempos[j], shorts[j], longs[j]
        error = span - stretches[j] - tempo
        u = abs(error) * sharpness * max(short if error < ZERO else long, LEAST_FACTOR)
        cost = costs[j] + prices[j] + price + ceiling * u * u / (ONE + u * u) + slope * u
        tempo += gain * max(gains[j], LEAST_FACTOR) * min(max(error, -reach), reach)
        old, old_tempo, old_step = best[j], best_tempo[j], came_by[j]
        # The needless bound keeps LLVM from a masked store, which is very slow on AMD processors.
        best[j] = min(min(cost, old), np.float32(IMPOSSIBLE))
        best_tempo[j] = _choose(cost < old, tempo, old_tempo)
        came_by[j] = _choose(cost < old, step, old_step)


@njit(inline="always")
def _choose(condition: bool, chosen: float, otherwise: float) -> float:
    return chosen if condition else otherwise


@njit(inline="always")
def _misfit(tapped: np.float32, written: np.float32) -> np.float32:
    """How badly a change of height fits a change of pitch, less what is usual."""
    return min(abs(tapped - written), MOST_MISFIT) - ONE


@njit(nogil=True, fastmath=FAST)
def _guide(out: Table, costs: Table, climb: np.float32, rises: Table) -> None:
    for j in range(len(out)):
        out[j] = costs[j] + _misfit(climb, rises[j])


@njit(nogil=True, fastmath=FAST)
def _finish(
    ends: Table, last_taps: NDArray, costs: Table, prices: Table, tail: float, i: int
) -> None:
    """A path may end at this tap, or have ended before and pay for this tap as part of its tail."""
    for j in range(len(ends)):
        now, earlier, last = costs[j] + prices[j], ends[j] + tail, last_taps[j]
        ends[j] = min(now, earlier)
        last_taps[j] = _choose(now < earlier, i, last)


@njit(nogil=True)
def _trace(
    ends: Table, last_taps: NDArray, came_by: NDArray, starts: NDArray, heights: Table, rises: Table
) -> tuple[Table, NDArray[np.int32]]:
    costs = np.full(len(starts) - 1, np.inf, np.float32)
    paths = np.full((len(costs), len(came_by)), UNMATCHED, np.int32)
    for k in range(len(costs)):
        column, least = 0, np.float32(IMPOSSIBLE / 2)
        for j in range(starts[k], starts[k + 1]):
            if ends[j] < least:
                column, least = j, ends[j]
        if not column:
            continue
        costs[k], i = least, last_taps[column]
        while i > 0:
            paths[k, i] = column - starts[k]
            before, back = i - STEP_TAPS[came_by[i, column]], STEP_NOTES[came_by[i, column]]
            if len(heights):
                costs[k] -= _misfit(heights[i] - heights[before], rises[back - 1, column])
            i, column = before, column - back
        paths[k, 0] = column - starts[k]
    return costs, paths
