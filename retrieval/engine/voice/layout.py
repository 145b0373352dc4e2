"""Melodies as the hum matcher reads them: at a singable tempo, and sampled in steps of time."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..arrayfile import Arrays
from ..catalogue import Catalogue
from ..melody import Floats

STEP = 0.096  # Seconds a step.
TYPICAL_NOTE = (0.25, 0.45)  # A melody's median note is stretched or squeezed into this range.
SHORTEST_NOTE = 0.03
LONGEST_NOTE = 1.1  # In the steps only: singers cut longer notes and rests short.
END_STEPS = 2  # Steps after each melody, which keep a path from crossing into the next.
FULL_PRICE = 255

Notes = NDArray[np.float32]


class Score(NamedTuple):
    """One value a note.

    `lengths` are seconds to the next note, at a tempo that people sing at.
    `phrase_starts`, from 0 to 1, say how clearly a long note or a rest comes before.
    `steps` gives each note's first step, and last the number of steps.
    """

    pitches: Notes
    lengths: Floats
    phrase_starts: Floats
    steps: NDArray[np.int64]


def derive(catalogue: Catalogue) -> Arrays:
    """Reference `r` owns steps `offsets[r]:offsets[r + 1]`, and none if it lacks a pitch.

    `pitches` are in quarter tones. `prices` say how unlikely a singer is to start at each step.
    """
    offsets, pitches, prices = _sample(
        catalogue.offsets, catalogue.onsets, catalogue.durations, catalogue.pitches
    )
    return {"offsets": offsets, "pitches": pitches, "prices": prices}


def score_of(catalogue: Catalogue, reference: int) -> Score:
    notes = slice(catalogue.offsets[reference], catalogue.offsets[reference + 1])
    return _score(catalogue.onsets[notes], catalogue.durations[notes], catalogue.pitches[notes])


@njit(cache=True, nogil=True)
def singable(pitches: Notes) -> bool:
    return len(pitches) > 1 and bool(np.isfinite(pitches).all())


@njit(cache=True, nogil=True)
def _score(onsets: Notes, durations: Notes, pitches: Notes) -> Score:
    count = len(onsets)
    lengths, phrase_starts = np.empty(count), np.ones(count)
    steps = np.zeros(count + 1, np.int64)
    for note in range(count - 1):
        lengths[note] = max(onsets[note + 1] - onsets[note], 1e-3)
    typical = np.median(lengths[:-1])
    lengths[-1] = durations[-1] if durations[-1] > 2 * typical else 2 * typical
    stretch = min(max(typical, TYPICAL_NOTE[0]), TYPICAL_NOTE[1]) / typical
    time = 0.0
    for note in range(count):
        if note + 1 < count:
            phrase_starts[note + 1] = min(max(np.log(lengths[note] / typical) / 1.3, 0.0), 1.0)
        lengths[note] = max(lengths[note] * stretch, SHORTEST_NOTE)
        time += min(lengths[note], LONGEST_NOTE)
        steps[note + 1] = round(time / STEP)
    return Score(pitches, lengths, phrase_starts, steps)


@njit(cache=True, nogil=True)
def _sample(
    note_offsets: NDArray[np.int64], onsets: Notes, durations: Notes, note_pitches: Notes
) -> tuple[NDArray[np.int64], NDArray[np.uint8], NDArray[np.uint8]]:
    most = int(len(onsets) * LONGEST_NOTE / STEP) + len(note_offsets) * (END_STEPS + 1)
    pitches, prices = np.empty(most, np.uint8), np.empty(most, np.uint8)
    offsets = np.zeros(len(note_offsets), np.int64)
    at = 0
    for reference in range(len(note_offsets) - 1):
        notes = slice(note_offsets[reference], note_offsets[reference + 1])
        if singable(note_pitches[notes]):
            score = _score(onsets[notes], durations[notes], note_pitches[notes])
            steps = at + score.steps
            steps[-1] += END_STEPS
            for note, pitch in enumerate(score.pitches):
                pitches[steps[note] : steps[note + 1]] = min(max(round(2 * pitch), 0), 255)
                prices[steps[note] : steps[note + 1]] = FULL_PRICE
                prices[steps[note]] = FULL_PRICE * (1 - 0.6 * score.phrase_starts[note])
            prices[at] = 0
            at = steps[-1]
        offsets[reference + 1] = at
    return offsets, pitches[:at].copy(), prices[:at].copy()
