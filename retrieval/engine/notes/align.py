"""Align a query's intervals with a melody's, allowing for how people get notes wrong.

A wrong, missing or extra note spoils two intervals but not their sum, so a step may compare sums
and pay for the slip once. Every step consumes a query note, which makes each row depend on earlier
rows alone: one branch-free loop over 16-bit integers, which Numba turns into vector instructions.

Costs are tenths of a unit of negative log-likelihood.
"""

import numpy as np
from numba import njit
from numpy import int16
from numpy.typing import NDArray

from .intervals import BREAK, Intervals

PER_SEMITONE = 16
UNRELATED = 58  # The most that an interval can cost, however far off it is.
WRONG_NOTE = 50
MISSED_NOTE = 22
MISSED_REPEAT = 7
EXTRA_NOTE = 32
EXTRA_REPEAT = 26
UNMATCHED_NOTE = 58
START_AFTER_PAUSE = 20
START_ELSEWHERE = 30

NEVER = 12_000  # Above any real cost of 200 notes, and twice it still fits 16 bits.
BLOCK = 2048  # Notes aligned at a time, so that the rows stay in the processor's fastest cache.


@njit(cache=True, nogil=True)
def best_costs(
    query: Intervals, intervals: Intervals, after_pause: NDArray, offsets: NDArray
) -> NDArray[np.float64]:
    """Each reference's cheapest alignment with the whole query; infinite if it has no interval."""
    costs = np.empty(len(offsets) - 1)
    first = 0
    while first < len(costs):
        stop = first + 1
        while stop < len(costs) and offsets[stop + 1] - offsets[first] <= BLOCK:
            stop += 1
        start, end = offsets[first], offsets[stop]
        block = intervals[start:end]
        ends = _end_costs(query, block, _start_costs(block, after_pause[start:end]))
        for reference in range(first, stop):
            best = NEVER
            for j in range(offsets[reference] - start, offsets[reference + 1] - start):
                best = min(best, NEVER if block[j] == BREAK else ends[j])
            costs[reference] = best if best < NEVER else np.inf
        first = stop
    return costs


def best_passage(query: Intervals, intervals: Intervals, after_pause: NDArray) -> tuple[int, int]:
    """The first and last note of one melody's cheapest alignment."""
    last = int(_end_costs(query, intervals, _start_costs(intervals, after_pause)).argmin())
    # Aligning backwards from the last note finds the first.
    backwards = np.append(np.int8(BREAK), intervals[last:0:-1])
    backwards.flags.writeable = False  # Like the catalogue's arrays, so that one kernel serves.
    from_last = np.full(last + 1, NEVER, dtype=int16)
    from_last[0] = 0
    return last - int(_end_costs(query[::-1].copy(), backwards, from_last).argmin()), last


@njit(cache=True, nogil=True)
def _start_costs(intervals: Intervals, after_pause: NDArray) -> NDArray[int16]:
    costs = np.empty(len(intervals), dtype=int16)
    for j in range(len(costs)):
        inside = START_AFTER_PAUSE if after_pause[j] else START_ELSEWHERE
        costs[j] = 0 if intervals[j] == BREAK else inside
    return costs


@njit(cache=True, nogil=True)
def _end_costs(query: Intervals, intervals: Intervals, starts: NDArray[int16]) -> NDArray[int16]:
    """The cost of the best alignment that ends at each note, given the cost of starting at each."""
    count = len(intervals)
    # The one and two intervals that lead to each note, and the prices of stepping over them.
    single, double = _row(count), _row(count)
    cross_one, cross_two, missed = _row(count), _row(count), _row(count)
    # In these three rows note j is at j + 2, so that steps can look back past the first note.
    older, old, new = _row(count + 2), _row(count + 2), _row(count + 2)
    for j in range(count):
        before, here = intervals[max(j - 1, 0)], intervals[j]
        single[j], double[j] = here, before + here
        cross_one[j] = NEVER if here == BREAK else 0
        cross_two[j] = NEVER if (here == BREAK) | (before == BREAK) else 0
        missed[j] = cross_two[j] + (MISSED_REPEAT if before == 0 else MISSED_NOTE)
        old[j + 2] = starts[j]

    for i in range(len(query)):
        one, two = int16(query[i]), int16(query[i] + query[max(i - 1, 0)])
        unmatched = int16(EXTRA_REPEAT if one == 0 else UNMATCHED_NOTE)
        for j in range(count):
            same = _add(_add(old[j + 1], cross_one[j]), _mismatch(one, single[j]))
            skip = _add(_add(old[j], missed[j]), _mismatch(one, double[j]))
            extra = _add(_add(older[j + 1], cross_one[j]), _mismatch(two, single[j]))
            wrong = _add(_add(older[j], cross_two[j]), _mismatch(two, double[j]))
            slip = min(_add(extra, EXTRA_NOTE), _add(wrong, WRONG_NOTE))
            new[j + 2] = min(same, skip, slip, _add(old[j + 2], unmatched), int16(NEVER))
        older, old, new = old, new, older
    return old[2:]


@njit
def _row(length: int) -> NDArray[int16]:
    row = np.empty(length, dtype=int16)
    row[:] = NEVER
    return row


@njit
def _add(first: int16, second: int16 | int) -> int16:
    """Numba would widen the sum to 64 bits, and a vector would hold a quarter as many."""
    return int16(first + second)


@njit
def _mismatch(played: int16, written: int16) -> int16:
    distance = max(int16(played - written), int16(written - played))
    return min(int16(distance * PER_SEMITONE), int16(UNRELATED))
