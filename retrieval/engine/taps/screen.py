"""A rough copy of the aligner, in single bytes, that picks the references worth aligning.

It tracks the tempo in the same way, with fixed prices and four kinds of step. Bytes let one
instruction work on 32 cells. Costs are about a fifth of a nat each, and stop at 255. Logs are in
24ths and wrap around, which does no harm, since only their differences are used.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from .tables import ON_BEAT, REPEATS, UNIT

Bytes = NDArray[np.uint8]

PER_LOG = 24
NEVER = 255
SPAN, DOUBLE_SPAN, SLACK, OMIT_PRICE, START_PRICE = range(5)  # The rows of `coarse`.
PAD = 2
LANES = 128
BLOCK = 1536

WORST_ERROR, REACH, PAUSE_SLACK = 24, 10, 6
ADD_PRICE, DISPLACE_PRICE, LEAVE_PRICE, TAIL_PRICE = 28, 14, 16, 7


@njit(cache=True, nogil=True, error_model="numpy")
def coarsen(events: NDArray[np.int16], bounds: NDArray[np.int64]) -> Bytes:
    coarse = np.zeros((START_PRICE + 1, events.shape[1]), np.uint8)
    for r in range(len(bounds) - 1):
        first, stop = bounds[r], bounds[r + 1]
        usual = events[0, first:stop].sum() / max(stop - first - 1, 1)
        for j in range(first, stop):
            long = min(max((events[0, j] - usual) / UNIT, 0.0), 1.5)
            shorter = min(max(min(events[0, j], events[0, max(j - 1, 0)]) / UNIT + 1.3, -1.0), 1.0)
            on_beat = min(max(events[ON_BEAT, max(j - 1, 0)] / UNIT, -1.5), 1.5)
            theme = np.log(min(events[REPEATS, j], 4))
            coarse[SPAN, j] = round(events[0, j] * PER_LOG / UNIT) & 255
            coarse[DOUBLE_SPAN, j] = round(events[1, j] * PER_LOG / UNIT) & 255
            coarse[SLACK, j] = 1 + 12 * max(long - 0.4, 0.0)
            coarse[OMIT_PRICE, j] = (
                NEVER if j < first + 2 else max(11 + 8 * shorter + 3 * on_beat, 1)
            )
            coarse[START_PRICE, j] = (
                0 if j == first else 12 if j == first + 1 else 30 - 8 * long - 3 * theme
            )
    return coarse


@intrinsic
def _plus(context: Any, left: Any, right: Any) -> tuple:
    """Addition that stops at 255, which Numba has no way to spell."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, bytes_: list) -> ir.Value:
        byte = ir.IntType(8)
        kind = ir.FunctionType(byte, [byte, byte])
        return builder.call(builder.module.declare_intrinsic("llvm.uadd.sat", [byte], kind), bytes_)

    return types.uint8(types.uint8, types.uint8), generate


@njit(cache=True, nogil=True)
def screen(taps: Bytes, coarse: Bytes, bounds: NDArray[np.int64], references: NDArray) -> Bytes:
    """A rough cost for each of `references`. `taps` is the query's own `coarse` table."""
    costs = np.full(len(references), NEVER, np.uint8)
    done = 0
    while done < len(references):
        stop, width = done, 0
        while stop < len(references) and width < BLOCK:
            width += bounds[references[stop] + 1] - bounds[references[stop]]
            stop += 1
        block = np.zeros((len(coarse), PAD + (width // LANES + 1) * LANES + PAD), np.uint8)
        _gather(block, coarse, bounds, references[done:stop])
        ends, at = _sweep(taps, block), 0
        for k in range(done, stop):
            length = bounds[references[k] + 1] - bounds[references[k]]
            least = np.uint8(NEVER)
            for j in range(at, at + length):
                least = min(least, ends[np.uint64(j)])
            costs[k], at = least, at + length
        done = stop
    return costs


@njit(nogil=True)
def _gather(block: Bytes, coarse: Bytes, bounds: NDArray[np.int64], references: NDArray) -> None:
    at, k = PAD, 0
    while k < len(references):
        first = bounds[references[k]]
        while k + 1 < len(references) and references[k + 1] == references[k] + 1:
            k += 1
        length = bounds[references[k] + 1] - first
        for row in range(len(coarse)):
            for j in range(length):
                block[row, np.uint64(at + j)] = coarse[row, np.uint64(first + j)]
        at, k = at + length, k + 1


@njit(nogil=True)
def _sweep(taps: Bytes, notes: Bytes) -> Bytes:
    """The least cost of a path that ends at each column."""
    width = notes.shape[1] - 2 * PAD
    costs, tempos = np.full((3, PAD + width), NEVER, np.uint8), np.zeros((3, PAD + width), np.uint8)
    ends = np.full(width, NEVER, np.uint8)
    # A pause is no guide to the tempo.
    guide = 2 if taps.shape[1] > 2 and taps[SLACK, 1] >= PAUSE_SLACK else 1
    written, prices = notes[SPAN, PAD + guide :], notes[START_PRICE, PAD:]
    _begin(costs[0, PAD:], tempos[0, PAD:], taps[SPAN, guide], written, prices)
    for i in range(1, taps.shape[1]):
        now, one, two = i % 3, (i - 1) % 3, (i + 1) % 3
        _advance(
            (costs[now, PAD:], tempos[now, PAD:]),
            (costs[one], tempos[one], taps[SPAN, i]),
            (costs[two], tempos[two], taps[DOUBLE_SPAN, i]),
            notes,
        )
        _finish(ends, costs[now, PAD:], np.uint8(LEAVE_PRICE if i + 1 < taps.shape[1] else 0))
    return ends


@njit(nogil=True)
def _begin(costs: Bytes, tempos: Bytes, tapped: int, spans: Bytes, prices: Bytes) -> None:
    """Start each path at the tempo that makes one interval exact."""
    for j in range(len(costs)):
        tempo = np.int8(tapped - spans[j])
        tempos[j] = tempo
        off = max(np.int8(tempo - 6), np.int8(-tempo - 6), np.int8(0))
        costs[j] = _plus(prices[j], np.uint8(min(np.uint8(off), np.uint8(WORST_ERROR)) >> 1))


@njit(nogil=True)
def _advance(row: tuple, one_back: tuple, two_back: tuple, notes: Bytes) -> None:
    costs, tempos = row
    costs_1, tempos_1, tapped_1 = one_back
    costs_2, tempos_2, tapped_2 = two_back
    spans, double_spans, slacks = notes[SPAN, PAD:], notes[DOUBLE_SPAN, PAD:], notes[SLACK, PAD:]
    omit_prices, start_prices = notes[OMIT_PRICE, PAD:], notes[START_PRICE, PAD:]
    for j in range(len(costs)):
        span, double, slack, omit = spans[j], double_spans[j], slacks[j], omit_prices[j]
        displace = np.uint8(NEVER if omit == NEVER else DISPLACE_PRICE)
        match = _try(costs_1[j + 1], tempos_1[j + 1], tapped_1, span, slack, np.uint8(0))
        omitted = _try(costs_1[j], tempos_1[j], tapped_1, double, slack, omit)
        added = _try(costs_2[j + 1], tempos_2[j + 1], tapped_2, span, slack, np.uint8(ADD_PRICE))
        displaced = _try(costs_2[j], tempos_2[j], tapped_2, double, slack, displace)
        cost, tempo, error = _better(_better(match, omitted), _better(added, displaced))
        # Only a melody's first event starts for free, and no step may arrive there.
        costs[j] = np.uint8(NEVER) if start_prices[j] == 0 else cost
        tempos[j] = np.uint8(tempo + (min(max(error, np.int8(-REACH)), np.int8(REACH)) + 1 >> 1))


@njit(inline="always")
def _try(cost: int, tempo: int, tapped: int, written: int, slack: int, price: int) -> tuple:
    error = np.int8(np.uint8(tapped - written - tempo))
    # A long note may be held a little longer for free, or cut much shorter.
    misfit = max(
        np.int8(error - np.int8(np.uint8(slack + 1) >> 1)), np.int8(-error - np.int8(slack))
    )
    misfit = min(max(misfit, np.int8(0)), np.int8(WORST_ERROR))
    return _plus(_plus(cost, price), np.uint8(misfit)), tempo, error


@njit(inline="always")
def _better(first: tuple, second: tuple) -> tuple:
    return second if second[0] < first[0] else first


@njit(nogil=True)
def _finish(ends: Bytes, costs: Bytes, price: int) -> None:
    for j in range(len(ends)):
        ends[j] = min(_plus(ends[j], np.uint8(TAIL_PRICE)), _plus(costs[j], price))
