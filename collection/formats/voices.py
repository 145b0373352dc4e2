"""A voice of an arrangement, and its reduction to one note at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

# A player's fingers never land quite together.
CHORD_SECONDS = 0.03
# Notes of one tune may overlap by this much.
LEGATO_SECONDS = 0.1
NEIGHBOURS = 6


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
    return _without_overlaps(_chord_tops(voice))


def without_accompaniment(voice: Voice) -> Voice:
    """Like `all_mono`, but leaving out what a pianist's left hand plays between the tune's notes.

    That is a note which starts under a held one, or lies over an octave below the notes on both
    sides of it. A voice that never plays a chord has no accompaniment.
    """
    tops = _chord_tops(voice)
    if len(tops.pitches) == len(voice.pitches):
        return _without_overlaps(tops)
    padded = np.pad(tops.pitches, NEIGHBOURS)
    highest = sliding_window_view(padded, NEIGHBOURS).max(axis=1)
    before, after = highest[: len(tops.pitches)], highest[NEIGHBOURS + 1 :]
    candidates = _select(tops, np.flatnonzero(tops.pitches >= np.minimum(before, after) - 12))

    kept: list[int] = []
    held_until, held_pitch = 0.0, 0
    notes = zip(
        candidates.starts.tolist(),
        candidates.ends.tolist(),
        candidates.pitches.tolist(),
        strict=True,
    )
    for index, (start, end, pitch) in enumerate(notes):
        if start + LEGATO_SECONDS >= held_until or pitch >= held_pitch - 2:
            kept.append(index)
            held_until, held_pitch = end, pitch
    return _without_overlaps(_select(candidates, np.array(kept)))


def merged(voices: Sequence[Voice]) -> Voice:
    starts = np.concatenate([voice.starts for voice in voices])
    ends = np.concatenate([voice.ends for voice in voices])
    pitches = np.concatenate([voice.pitches for voice in voices])
    order = starts.argsort(kind="stable")
    return Voice(starts[order], ends[order], pitches[order])


def _chord_tops(voice: Voice) -> Voice:
    gaps = voice.starts[1:] - voice.starts[:-1]
    in_chord = (gaps == 0) | ((gaps < CHORD_SECONDS) & (voice.ends[:-1] > voice.starts[1:]))
    if not in_chord.any():
        return voice
    is_first = np.append(True, ~in_chord)
    return _select(voice, np.lexsort((-voice.pitches, is_first.cumsum()))[is_first])


def _select(voice: Voice, notes: NDArray[np.intp]) -> Voice:
    return replace(
        voice, starts=voice.starts[notes], ends=voice.ends[notes], pitches=voice.pitches[notes]
    )


def _without_overlaps(line: Voice) -> Voice:
    return replace(
        line, ends=np.minimum(line.ends, np.concatenate((line.starts[1:], line.ends[-1:])))
    )
