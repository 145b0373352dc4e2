"""Writing a melody as a standard MIDI file."""

import struct

import numpy as np

from .midi import END_OF_TRACK, META, NOTE_OFF, NOTE_ON
from .notes import TICKS_PER_SECOND, Notes

# MIDI's default tempo is two quarter notes a second, so a tick is that of a stored melody.
TICKS_PER_QUARTER = TICKS_PER_SECOND // 2
VELOCITY = 80
MIDDLE_C = 60
CLICK_SECONDS = 0.05


def to_midi(notes: Notes) -> bytes:
    """A file of one track. Notes without pitches are written as short middle Cs."""
    pitches = np.full(len(notes), MIDDLE_C) if notes.pitches is None else notes.pitches
    durations = CLICK_SECONDS if notes.durations is None else notes.durations
    starts = np.rint(notes.onsets * TICKS_PER_SECOND).astype(int)
    ends = starts + np.rint(durations * TICKS_PER_SECOND).astype(int)
    ends[:-1] = np.minimum(ends[:-1], starts[1:])

    track = bytearray()
    now = 0
    for start, end, pitch in zip(starts.tolist(), ends.tolist(), pitches.tolist(), strict=True):
        track += _delay(start - now) + bytes((NOTE_ON, pitch, VELOCITY))
        track += _delay(end - start) + bytes((NOTE_OFF, pitch, VELOCITY))
        now = end
    track += bytes((0, META, END_OF_TRACK, 0))
    header = struct.pack(">4sIHHH", b"MThd", 6, 0, 1, TICKS_PER_QUARTER)
    return header + struct.pack(">4sI", b"MTrk", len(track)) + track


def _delay(ticks: int) -> bytes:
    """Seven bits a byte, with the top bit set on all but the last."""
    encoded = [ticks & 0x7F]
    while ticks := ticks >> 7:
        encoded.append(ticks & 0x7F | 0x80)
    return bytes(reversed(encoded))
