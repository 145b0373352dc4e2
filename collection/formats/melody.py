"""Finding the melody among the voices of an arrangement."""

import numpy as np

from .errors import FormatError
from .midi import DRUM_CHANNEL, Voice
from .notes import Notes, Part

# A player's fingers never land quite together.
CHORD_SECONDS = 0.03


def find_melodies(voices: list[Voice]) -> list[Part]:
    pitched = [voice for voice in voices if voice.channel != DRUM_CHANNEL]
    if not pitched:
        raise FormatError("The file has only drums." if voices else "The file has no notes.")
    lines = [all_mono(voice) for voice in pitched]
    return [
        Part("", Notes.of(line.starts, line.ends - line.starts, line.pitches)) for line in lines
    ]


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
