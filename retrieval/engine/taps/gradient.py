"""How a path's cost changes with the model's weights: the formula of `kernel.py`, backwards."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .features import Table
from .kernel import LEAST_FACTOR
from .tables import (
    CEILING,
    GAIN,
    LEAVE,
    LONG,
    PAD,
    PRICE,
    REACH,
    SHARPNESS,
    SHORT,
    SLOPE,
    START,
    STEP_NOTES,
    STEP_TAPS,
    STOP,
    STRETCH,
    TAIL,
    TAP_GAIN,
    TAP_SPAN,
    UNMATCHED,
)


@njit(cache=True, nogil=True, error_model="numpy")
def add_gradient(
    gradient: tuple,
    share: float,
    path: NDArray[np.int32],
    start: int,
    terms: tuple,
    features: tuple,
) -> None:
    """Add `share` times the gradient of one path, whose reference begins at column `start`.

    `gradient`, `terms` and `features` each hold the arrays for taps, notes and edges.
    """
    of_taps, of_notes, of_edges = gradient
    taps, notes = terms[0], terms[1]
    tap_features, note_features, edge_features = features
    matched = [i for i in range(len(path)) if path[i] != UNMATCHED]
    last = matched[-1]
    _add(of_edges[START], share, edge_features, start + path[0])
    _add(
        of_edges[STOP if last == len(path) - 1 else LEAVE], share, edge_features, start + path[last]
    )
    for i in range(last + 1, len(path)):
        _add(of_taps[0, TAIL], share, tap_features[0], PAD + i)

    steps, tempos = np.zeros(len(matched), np.int64), np.zeros(len(matched))
    for k in range(1, len(matched)):
        i, before = matched[k], matched[k - 1]
        while STEP_TAPS[steps[k]] != i - before or STEP_NOTES[steps[k]] != path[i] - path[before]:
            steps[k] += 1
        tap, note = taps[i, steps[k]], notes[steps[k], :, start + path[i]]
        moved = min(max(tap[TAP_SPAN] - note[STRETCH] - tempos[k - 1], -tap[REACH]), tap[REACH])
        tempos[k] = tempos[k - 1] + tap[TAP_GAIN] * max(note[GAIN], LEAST_FACTOR) * moved

    by_tempo = 0.0
    for k in range(len(matched) - 1, 0, -1):
        i, step, column = matched[k], steps[k], start + path[matched[k]]
        by_tap, by_note, by_tempo = _step(
            taps[i, step], notes[step, :, column], tempos[k - 1], by_tempo
        )
        for term, slope in enumerate(by_tap):
            _add(of_taps[step, term], share * slope, tap_features[STEP_TAPS[step] - 1], PAD + i)
        for term, slope in enumerate(by_note):
            _add(of_notes[step, term], share * slope, note_features[STEP_NOTES[step] - 1], column)


@njit(nogil=True, error_model="numpy")
def _step(tap: Table, note: Table, tempo: float, by_next_tempo: float) -> tuple:
    """The slopes of the rest of the path's cost by each term, and by the tempo before this step."""
    error = tap[TAP_SPAN] - note[STRETCH] - tempo
    side = SHORT if error < 0 else LONG
    u = abs(error) * tap[SHARPNESS] * max(note[side], LEAST_FACTOR)
    gain = tap[TAP_GAIN] * max(note[GAIN], LEAST_FACTOR)
    moved = gain * min(max(error, -tap[REACH]), tap[REACH])
    clipped = abs(error) > tap[REACH]
    by_log_u = u * (2 * tap[CEILING] * u / (1 + u * u) ** 2 + tap[SLOPE])
    by_error = (by_log_u / error if error else 0.0) + (0.0 if clipped else by_next_tempo * gain)

    # The terms from SHARPNESS on are exponentials, so their slopes are by their logs.
    by_tap, by_note = np.zeros(TAP_SPAN), np.zeros(len(note))
    by_tap[PRICE] = by_note[PRICE] = 1
    by_note[STRETCH] = -by_error
    by_tap[SHARPNESS] = by_log_u
    by_tap[TAP_GAIN] = by_next_tempo * moved
    by_tap[REACH] = by_next_tempo * moved * clipped
    by_tap[CEILING] = tap[CEILING] * u * u / (1 + u * u)
    by_tap[SLOPE] = tap[SLOPE] * u
    if note[side] > LEAST_FACTOR:
        by_note[side] = by_log_u / note[side]
    if note[GAIN] > LEAST_FACTOR:
        by_note[GAIN] = by_next_tempo * moved / note[GAIN]
    return by_tap, by_note, by_next_tempo - by_error


@njit(nogil=True)
def _add(out: NDArray[np.float64], slope: float, features: Table, column: int) -> None:
    for feature in range(len(out)):
        out[feature] += slope * features[feature, column]
