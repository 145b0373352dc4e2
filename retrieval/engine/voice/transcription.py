"""From a pitch track to notes."""

from typing import NamedTuple

import numpy as np

from ..melody import Floats
from .hum import FRAME, Hum


class Transcription(NamedTuple):
    """Notes in order: seconds, seconds, and MIDI note numbers with fractions."""

    onsets: Floats
    durations: Floats
    pitches: Floats


def transcribe(hum: Hum) -> Transcription:
    """Split a hum into notes, at its silences and where the pitch moves and stays."""
    from .segments import note_frames  # Numba would slow every command's start.

    pitch = hum.frames()
    starts, stops = note_frames(pitch).T
    pitches = [np.median(pitch[start:stop]) for start, stop in zip(starts, stops, strict=True)]
    return Transcription(starts * FRAME, (stops - starts) * FRAME, np.array(pitches))
