"""Writing a melody as a standard MIDI file."""

import io

import numpy as np

from .notes import Notes

# At the default tempo of two quarter notes a second, a tick is then 0.1 ms, as in stored melodies.
TICKS_PER_QUARTER = 5000
TICKS_PER_SECOND = 2 * TICKS_PER_QUARTER
MIDDLE_C = 60
CLICK_SECONDS = 0.05


def to_midi(notes: Notes) -> bytes:
    """A file of one track. Notes without pitches are written as short middle Cs."""
    import mido

    pitches = np.full(len(notes), MIDDLE_C) if notes.pitches is None else notes.pitches
    durations = CLICK_SECONDS if notes.durations is None else notes.durations
    starts = np.rint(notes.onsets * TICKS_PER_SECOND).astype(int)
    ends = np.rint((notes.onsets + durations) * TICKS_PER_SECOND).astype(int)
    ends[:-1] = np.minimum(ends[:-1], starts[1:])

    track = mido.MidiTrack()
    now = 0
    for start, end, pitch in zip(starts.tolist(), ends.tolist(), pitches.tolist(), strict=True):
        track.append(mido.Message("note_on", note=pitch, velocity=80, time=start - now))
        track.append(mido.Message("note_off", note=pitch, time=end - start))
        now = end
    output = io.BytesIO()
    mido.MidiFile(type=0, ticks_per_beat=TICKS_PER_QUARTER, tracks=[track]).save(file=output)
    return output.getvalue()
