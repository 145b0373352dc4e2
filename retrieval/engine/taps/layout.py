"""The catalogue as the aligner reads it. Nothing here depends on a fitted model.

Notes that sound as one are merged into an *event*. Reference `r` owns the columns
`bounds[r]:bounds[r + 1]` of two tables, in which each column describes the way into one event:
`events`, in fixed point, for the aligner, and `coarse`, in single bytes, for the screen.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..arrayfile import Arrays
from ..catalogue import Catalogue
from .beats import weigh_beats
from .screen import coarsen
from .tables import EVENT_ROWS, LONGEST_STEP, MERGE_SECONDS, ON_BEAT, REPEATS, RISE, UNIT
from .themes import count_repeats

MAX_SPAN_SECONDS = 60.0
NEIGHBOURS = 12


def derive(catalogue: Catalogue) -> Arrays:
    events, bounds, times = describe(catalogue.onsets, catalogue.pitches, catalogue.offsets)
    weigh_beats(times, bounds, events[ON_BEAT])
    count_repeats(events, bounds, events[REPEATS])
    events.flags.writeable = bounds.flags.writeable = False
    return {"events": events, "bounds": bounds, "coarse": coarsen(events, bounds)}


@njit(cache=True, nogil=True)
def distinct(onsets: NDArray[np.float32]) -> NDArray[np.int64]:
    """The indices of the onsets that begin an event."""
    kept, count = np.empty(len(onsets), np.int64), 0
    for note in range(len(onsets)):
        if count == 0 or onsets[note] - onsets[kept[count - 1]] >= MERGE_SECONDS:
            kept[count] = note
            count += 1
    return kept[:count]


@njit(cache=True, nogil=True, error_model="numpy")
def describe(
    onsets: NDArray[np.float32],
    pitches: NDArray[np.float32],
    offsets: NDArray[np.int64],
) -> tuple[NDArray[np.int16], NDArray[np.int64], NDArray[np.float32]]:
    """Return `events` with its spans and rises filled in, `bounds`, and each event's onset."""
    bounds = np.zeros(len(offsets), np.int64)
    for r in range(len(offsets) - 1):
        bounds[r + 1] = bounds[r] + len(distinct(onsets[offsets[r] : offsets[r + 1]]))

    events = np.zeros((EVENT_ROWS, bounds[-1]), np.int16)
    event_onsets = np.empty(bounds[-1], np.float32)
    for r in range(len(offsets) - 1):
        own = slice(offsets[r], offsets[r + 1])
        times, heights = onsets[own], pitches[own]
        notes = distinct(times)
        for j, note in enumerate(notes):
            event_onsets[bounds[r] + j] = times[note]
        rises = np.zeros(len(notes), np.float32)
        for j in range(1, len(notes)):
            note, before, column = notes[j], notes[j - 1], bounds[r] + j
            for back in range(1, min(j, LONGEST_STEP) + 1):
                span = min(times[note] - times[notes[j - back]], MAX_SPAN_SECONDS)
                events[back - 1, column] = round(UNIT * np.log(span))
            # People draw a leap smaller than it is, and a step larger.
            semitones = heights[note] - heights[before]
            if abs(semitones) < 128:  # Neither is missing.
                rises[j] = np.sign(semitones) * np.abs(semitones) ** np.float32(0.7)
        _scale_rises(rises, events[RISE, bounds[r] : bounds[r + 1]])
    return events, bounds, event_onsets


@njit(nogil=True, error_model="numpy")
def _scale_rises(rises: NDArray[np.float32], out: NDArray[np.int16]) -> None:
    """Measure each rise against those around it, as a person fits a passage to the screen."""
    totals = np.zeros(len(rises) + 1)
    for j in range(len(rises)):
        totals[j + 1] = totals[j] + abs(rises[j])
    for j in range(len(rises)):
        first, stop = max(j - NEIGHBOURS, 0), min(j + NEIGHBOURS + 1, len(rises))
        usual = (totals[stop] - totals[first] + 1) / (stop - first)
        out[j] = UNIT * min(max(rises[j] / usual, -8.0), 8.0)
