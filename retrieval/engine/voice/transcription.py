"""From a pitch track to notes."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..melody import Floats
from .hum import FRAME, Hum, steadiness, voiced_runs

NEW_NOTE = 1.5  # Squared semitones, summed over frames, that a further note must explain.
SHORTEST_NOTE = 3  # Frames.
LONGEST_NOTE = 200


class Transcription(NamedTuple):
    """Notes in order: seconds, seconds, and MIDI note numbers with fractions."""

    onsets: Floats
    durations: Floats
    pitches: Floats


def transcribe(hum: Hum) -> Transcription:
    """Split a hum into notes, at its silences and where the pitch moves and stays."""
    pitch = hum.frames()
    notes = [
        (start + first, stop - first, np.median(pitch[start + first : start + stop]))
        for start, end in voiced_runs(pitch)
        if end - start >= SHORTEST_NOTE
        for first, stop in pairwise(_boundaries(pitch[start:end]))
    ]
    starts, lengths, pitches = np.array(notes, dtype=np.float64).reshape(-1, 3).T
    return Transcription(starts * FRAME, lengths * FRAME, pitches)


def _boundaries(pitch: Floats) -> list[int]:
    """The split into level stretches with the least squared error, glides counting for little."""
    weights = steadiness(pitch)
    weight, total, squares = (np.r_[0, np.cumsum(weights * pitch**power)] for power in range(3))
    least = np.r_[0, np.full(len(pitch), np.inf)]
    previous = np.zeros(len(least), dtype=int)
    for stop in range(SHORTEST_NOTE, len(least)):
        starts = slice(max(stop - LONGEST_NOTE, 0), stop - SHORTEST_NOTE + 1)
        explained = (total[stop] - total[starts]) ** 2 / (weight[stop] - weight[starts])
        costs = least[starts] + squares[stop] - squares[starts] - explained + NEW_NOTE
        least[stop], previous[stop] = costs.min(), starts.start + costs.argmin()
    boundaries = [len(pitch)]
    while boundaries[-1]:
        boundaries.append(previous[boundaries[-1]])
    return boundaries[::-1]
