"""The first pass: where in each melody could this hum start?

Dynamic time warping of the hum against every melody's steps, in which each path carries the key
that it has heard so far. It runs from the hum's end to its beginning, so that the last row holds
the cost of starting at each step. Everything is a 16-bit integer, in sixteenths of a semitone,
and a row is one branch-free loop that Numba turns into vector instructions.
"""

from typing import NamedTuple

import numpy as np
from numba import int16, njit
from numpy.typing import NDArray

from ..arrayfile import Arrays
from ..melody import Floats
from .hum import FRAME
from .layout import END_STEPS, FULL_PRICE, STEP
from .singing import Singing

UNIT = 16
BLOCK = 2048  # Steps that are worked on together, so that their rows stay in the cache.

Row = NDArray[np.int16]


class Prices(NamedTuple):
    """In sixteenths of a semitone of pitch error, for one step."""

    slack: int = 3  # Smaller errors all cost this,
    wrong_pitch: int = 32  # and larger ones this.
    linger: int = 9
    hurry: int = 5
    past_end: int = 32
    start: int = 100
    key_pull: int = 48  # The most that one error counts in moving the key.
    key_rate: int = 20  # The share of an error, in 64ths, by which it moves.


class Starts(NamedTuple):
    """Each reference's best start: its cost in semitones, its step, and the singer's key there."""

    costs: Floats
    steps: NDArray[np.int64]
    keys: Floats


def scan(layout: Arrays, contour: Floats, prices: Prices) -> Starts:
    """Find the best start in each reference. One with no pitches costs infinity."""
    sung = np.round(contour[::-1] * UNIT).astype(np.int16)
    return Starts(*_scan(layout["offsets"], layout["pitches"], layout["prices"], sung, prices))


def contour_of(singing: Singing) -> Floats:
    """One pitch a step."""
    frames = round(STEP / FRAME)
    whole = len(singing.pitch) // frames * frames
    return np.median(singing.pitch[:whole].reshape(-1, frames), axis=1)


@njit(cache=True, nogil=True)
def _scan(
    offsets: NDArray[np.int64],
    pitches: NDArray[np.uint8],
    start_prices: NDArray[np.uint8],
    sung: Row,
    prices: Prices,
) -> tuple[Floats, NDArray[np.int64], Floats]:
    count = len(offsets) - 1
    costs, steps, keys = np.full(count, np.inf), np.zeros(count, np.int64), np.zeros(count)
    first = 0
    while first < count:
        stop = first + 1
        while stop < count and offsets[stop + 1] - offsets[first] <= BLOCK:
            stop += 1
        base = offsets[first]
        cost, key = _warp(
            pitches[base : offsets[stop]], offsets[first : stop + 1] - base, sung, prices
        )
        for reference in range(first, stop):
            least, best = 1 << 30, -1
            for step in range(offsets[reference], offsets[reference + 1] - END_STEPS):
                total = cost[step - base] * FULL_PRICE + start_prices[step] * prices.start
                if total < least:
                    least, best = total, step
            if best >= 0:
                costs[reference] = least / (UNIT * FULL_PRICE)
                steps[reference] = best - offsets[reference]
                keys[reference] = key[best - base] / UNIT
        first = stop
    return costs, steps, keys


@njit(cache=True, nogil=True)
def _warp(
    pitches: NDArray[np.uint8], offsets: NDArray[np.int64], sung: Row, prices: Prices
) -> tuple[Row, Row]:
    """The cost and key of the best path from each step of a block of melodies."""
    size = len(pitches)
    written = np.empty(size, np.int16)
    cost, next_cost = np.zeros(size + 2, np.int16), np.zeros(size + 2, np.int16)
    key, next_key = np.zeros(size + 2, np.int16), np.zeros(size + 2, np.int16)
    for step in range(size):
        written[step] = pitches[step] * (UNIT // 2)
        key[step] = sung[0] - written[step]
    for row in range(1, len(sung)):
        # The key follows the singer closely at first, and then settles.
        rate = max(64 // (row + 1), prices.key_rate)
        _row(written, sung[row], cost, key, next_cost, next_key, rate, prices)
        cost, next_cost, key, next_key = next_cost, cost, next_key, key
        for melody in range(len(offsets) - 1):
            start, stop = offsets[melody], offsets[melody + 1]
            for step in range(max(start, stop - END_STEPS), stop):
                cost[step] = row * prices.past_end
                key[step] = sung[row] - written[step]
    return cost, key


@njit(cache=True, nogil=True)
def _row(
    written: Row,
    sung: int,
    cost: Row,
    key: Row,
    next_cost: Row,
    next_key: Row,
    rate: int,
    prices: Prices,
) -> None:
    # Numba widens all arithmetic to 64 bits. The casts let the compiler keep to 16.
    wrong, linger, hurry = int16(prices.wrong_pitch), int16(prices.linger), int16(prices.hurry)
    pull, slack = int16(prices.key_pull), int16(prices.slack)
    for step in range(len(written)):
        heard = int16(sung - written[step])
        best_key = key[step + 1]
        best = int16(cost[step + 1] + _miss(heard, best_key, slack, wrong))
        lingering = int16(cost[step] + linger + _miss(heard, key[step], slack, wrong))
        best_key = key[step] if lingering < best else best_key
        best = min(best, lingering)
        hurrying = int16(cost[step + 2] + hurry + _miss(heard, key[step + 2], slack, wrong))
        best_key = key[step + 2] if hurrying < best else best_key
        next_cost[step] = min(best, hurrying)
        drift = min(max(int16(heard - best_key), int16(-pull)), pull)
        next_key[step] = best_key + (int16(drift * rate + 32) >> 6)


@njit(inline="always")
def _miss(heard: int, key: int, slack: int, most: int) -> int:
    return min(max(max(int16(heard - key), int16(key - heard)), slack), most)
