"""What the error model may look at. Each of its terms is a weighted sum of these features.

Every array has a column for each event of a *block*: some references laid end to end. A query is
a block of one. Only times count, so ground truth that has no pitches or durations does as well.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .tables import (
    IMPOSSIBLE,
    LONGEST_STEP,
    ON_BEAT,
    PAD,
    PRICE,
    REPEATS,
    RISE,
    SHARPNESS,
    STEP_NOTES,
    STEP_TAPS,
    STEPS,
    STRETCH,
    TAP_SPAN,
    UNIT,
)

Table = NDArray[np.float32]

# Of a span of one to three intervals, in log units. "Usual" is the melody's mean interval.
SPAN_FEATURES = (
    "constant",
    "over_usual",
    "far_over_usual",
    "under_usual",
    "seconds",
    "very_short",
    "next_longer",
    "next_shorter",
    "previous_longer",
    "previous_shorter",
    "ends_short",
    "ends_long",
)
NOTE_FEATURES = (*SPAN_FEATURES, "on_beat")  # Of the note that ends the first interval.
TAP_FEATURES = (*SPAN_FEATURES, "first", "early", "last", "unsteady")
EDGE_FEATURES = (
    "constant",
    "first_note",
    "second_note",
    "last_note",
    "long_before",
    "very_long_before",
    "long_after",
    "theme",
    "melody_length",
    "on_beat",
)
SPANS, NOTES, TAPS, EDGES = map(len, (SPAN_FEATURES, NOTE_FEATURES, TAP_FEATURES, EDGE_FEATURES))
LANES = 32  # Blocks are padded to whole vectors.
MOST_LOG = np.float32(5)  # No model file can make a kernel overflow.
LOG_REPEATS = np.log(np.maximum(np.arange(9), 1))


class Block(NamedTuple):
    starts: NDArray[np.int64]  # Each reference's first column, and the end of the last.
    spans: Table  # [intervals - 1, column]: log seconds, or IMPOSSIBLE before a melody's start.
    rises: Table  # [intervals - 1, column]
    features: Table  # [intervals - 1, feature, column]
    edges: Table  # [feature, column]


def note_block(events: NDArray[np.int16], bounds: NDArray[np.int64], references: NDArray) -> Block:
    return Block(*_block(events, bounds, references))


def tap_block(events: NDArray[np.int16], bounds: NDArray[np.int64]) -> Block:
    block = note_block(events, bounds, np.zeros(1, np.int64))
    return block._replace(features=_tap_features(block.features, block.spans[0], bounds[1]))


@njit(cache=True, nogil=True, error_model="numpy")
def _block(events: NDArray[np.int16], bounds: NDArray[np.int64], references: NDArray) -> tuple:
    starts = np.full(len(references) + 1, PAD)
    for k, r in enumerate(references):
        starts[k + 1] = starts[k] + bounds[r + 1] - bounds[r]
    width = PAD + (starts[-1] // LANES + 1) * LANES
    spans = np.full((LONGEST_STEP, width), IMPOSSIBLE, np.float32)
    rises = np.zeros((LONGEST_STEP, width), np.float32)
    edges = np.zeros((EDGES, width), np.float32)
    usual = np.zeros(width, np.float32)
    for k, r in enumerate(references):
        at, first, count = starts[k], bounds[r], bounds[r + 1] - bounds[r]
        if count < 2:
            continue
        stop = first + count
        for back in range(1, LONGEST_STEP + 1):
            _unpack(spans[back - 1, at + back :], events[back - 1, first + back : stop])
        _unpack(rises[0, at:], events[RISE, first:stop])
        _unpack(edges[9, at + 1 :], events[ON_BEAT, first + 1 : stop])
        usual[at : at + count] = events[0, first:stop].sum() / UNIT / (count - 1)
        edges[1, at] = edges[2, at + 1] = edges[3, at + count - 1] = 1
        for j in range(1, count):
            edges[7, at + j] = LOG_REPEATS[min(events[REPEATS, first + j], len(LOG_REPEATS) - 1)]
        edges[8, at + 1 : at + count] = np.log(count / 100)

    for back in range(1, LONGEST_STEP):
        longer, shorter, last = rises[back, 1:], rises[back - 1], rises[0, 1:]
        for column in range(len(longer)):
            longer[column] = shorter[column] + last[column]
    edges[0] = 1
    _ramp(edges[4], spans[0], usual, 0, 0, 1)
    _ramp(edges[5], spans[0], usual, -1, 0, 1)
    _ramp(edges[6, :-1], spans[0, 1:], usual, 0, 0, 1)
    for at in starts:
        edges[4, at] = edges[5, at] = 0
    return starts, spans, rises, _note_features(spans, usual, edges[9]), edges


@njit(nogil=True)
def _unpack(out: Table, packed: NDArray[np.int16]) -> None:
    for j in range(len(packed)):
        out[j] = np.float32(packed[j]) * np.float32(1 / UNIT)


@njit(nogil=True)
def _note_features(spans: Table, usual: Table, on_beat: Table) -> Table:
    """The silence around a melody counts as a very long interval."""
    features = np.zeros((LONGEST_STEP, NOTES, len(usual)), np.float32)
    intervals, zero, usual = spans[0], np.zeros_like(usual), usual[PAD:]
    for back in range(1, LONGEST_STEP + 1):
        out, span = features[back - 1], spans[back - 1, PAD:]
        previous, opening = intervals[PAD - back :], intervals[PAD - back + 1 :]
        closing, following = intervals[PAD:], intervals[PAD + 1 :]
        out[0] = 1
        _ramp(out[1, PAD:-1], span, usual, 0, 0, 1)
        _ramp(out[2, PAD:-1], span, usual, -1, 0, 1.5)
        _ramp(out[3, PAD:-1], usual, span, 0, 0, 1.5)
        _ramp(out[4, PAD:-1], span, zero, 0.9, -1.5, 1.5)
        _ramp(out[5, PAD:-1], zero, np.minimum(opening[: len(closing)], closing), -1.5, 0, 1.5)
        _ramp(out[6, PAD:-1], following, closing, 0, 0, 1.2)
        _ramp(out[7, PAD:-1], closing, following, 0, 0, 1.2)
        _ramp(out[8, PAD:-1], previous, opening, 0, 0, 1.2)
        _ramp(out[9, PAD:-1], opening, previous, 0, 0, 1.2)
        _ramp(out[10, PAD:-1], opening, closing, 0, 0, 1.5)
        _ramp(out[11, PAD:-1], closing, opening, 0, 0, 1.5)
        _ramp(out[12, PAD:-1], on_beat[PAD - back + 1 :], zero, 0, -1.5, 1.5)
    return features


@njit("void(f4[::1], f4[::1], f4[::1], f4, f4, f4)", cache=True, nogil=True)
def _ramp(out: Table, plus: Table, minus: Table, offset: float, low: float, high: float) -> None:
    for column in range(len(out)):
        out[column] = min(max(plus[column] - minus[column] + offset, low), high)


@njit(cache=True, nogil=True, error_model="numpy")
def _tap_features(shared: Table, intervals: Table, count: int) -> Table:
    # Intervals that were meant to be equal show how steady this person is.
    wobble, pairs = 0.3, 3
    for column in range(PAD + 2, PAD + count):
        change = abs(intervals[column] - intervals[column - 1])
        if change < 0.35:
            wobble, pairs = wobble + change, pairs + 1
    unsteady = np.log(wobble / pairs / 0.1)

    features = np.zeros((LONGEST_STEP, TAPS, len(intervals)), np.float32)
    for back in range(1, LONGEST_STEP + 1):
        for i in range(back, count):
            out = features[back - 1, :, PAD + i]
            for feature in range(SPANS):
                out[feature] = shared[back - 1, feature, PAD + i]
            out[SPANS] = i == back
            out[SPANS + 1] = 1 / (i - back) if i > back else 0
            out[SPANS + 2] = i == count - 1
            out[SPANS + 3] = unsteady
    return features


@njit(cache=True, nogil=True)
def weigh_taps(weights: Table, spans: Table, features: Table, count: int) -> Table:
    """[tap, step, term]. The terms that must be positive are exponentials of their sums."""
    terms = np.empty((count, STEPS, TAP_SPAN + 1), np.float32)
    sums = np.empty(spans.shape[1], np.float32)
    for step in range(STEPS):
        row = STEP_TAPS[step] - 1
        for term in range(TAP_SPAN):
            _weigh(weights[step, term], features[row], TAPS, sums)
            for i in range(count):
                total = sums[PAD + i]
                terms[i, step, term] = np.exp(min(total, MOST_LOG)) if term >= SHARPNESS else total
        for i in range(count):
            terms[i, step, TAP_SPAN] = spans[row, PAD + i]
    return terms


@njit(cache=True, nogil=True)
def weigh_notes(weights: Table, spans: Table, features: Table) -> Table:
    """[step, term, column]. STRETCH includes the span itself."""
    terms = np.empty((STEPS, weights.shape[1], spans.shape[1]), np.float32)
    for step in range(STEPS):
        row = STEP_NOTES[step] - 1
        for term in range(weights.shape[1]):
            _weigh(weights[step, term], features[row], NOTES, terms[step, term])
        span, stretch, price = spans[row], terms[step, STRETCH], terms[step, PRICE]
        for column in range(len(span)):
            possible = np.float32(span[column] < IMPOSSIBLE)
            stretch[column] += possible * span[column]
            price[column] += (np.float32(1) - possible) * np.float32(IMPOSSIBLE)
    return terms


@njit(cache=True, nogil=True)
def weigh_edges(weights: Table, features: Table) -> Table:
    """[term, column]"""
    terms = np.empty((len(weights), features.shape[1]), np.float32)
    for term in range(len(weights)):
        _weigh(weights[term], features, EDGES, terms[term])
    return terms


@njit(inline="always")
def _weigh(weights: Table, features: Table, count: int, out: Table) -> None:
    """`count` is a constant once inlined, so the sum unrolls and the loop vectorises."""
    for column in range(len(out)):
        total = np.float32(0)
        for feature in range(count):
            total += weights[feature] * features[feature, column]
        out[column] = total
