"""A voice of an arrangement, and its reduction to one note at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# A player's fingers never land quite together.
CHORD_SECONDS = 0.03


@dataclass(slots=True)
class Voice:
    """What one track plays on one channel, chords and all, in seconds from the file's start."""

    starts: NDArray[np.float64]
    ends: NDArray[np.float64]
    pitches: NDArray[np.int16]
    track: int = 0
    channel: int = 0
    name: str = ""


def all_mono(voice: Voice) -> Voice:
    """Of the notes that start together keep the highest, and end each where the next starts."""
    starts, ends, pitches = voice.starts, voice.ends, voice.pitches
    gaps = starts[1:] - starts[:-1]
    in_chord = (gaps == 0) | ((gaps < CHORD_SECONDS) & (ends[:-1] > starts[1:]))
    if in_chord.any():
        is_first = np.append(True, ~in_chord)
        highest = np.lexsort((-pitches, is_first.cumsum()))[is_first]
        starts, ends, pitches = starts[highest], ends[highest], pitches[highest]
    ends = np.minimum(ends, np.concatenate((starts[1:], ends[-1:])))
    return Voice(starts, ends, pitches, voice.track, voice.channel, voice.name)


def merged(voices: Sequence[Voice]) -> Voice:
    starts = np.concatenate([voice.starts for voice in voices])
    ends = np.concatenate([voice.ends for voice in voices])
    pitches = np.concatenate([voice.pitches for voice in voices])
    order = starts.argsort(kind="stable")
    return Voice(starts[order], ends[order], pitches[order])
