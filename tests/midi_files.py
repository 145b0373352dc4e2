"""Small MIDI files, made by mido or byte by byte."""

import io
import struct

import mido


def track(pitches, *, channel=0, ticks=480, name=None):
    """One note after another. A tuple of pitches is a chord."""
    messages = [mido.MetaMessage("track_name", name=name)] if name else []
    for chord in pitches:
        chord = chord if isinstance(chord, tuple) else (chord,)
        messages += [mido.Message("note_on", note=pitch, channel=channel) for pitch in chord]
        messages += [
            mido.Message("note_off", note=pitch, channel=channel, time=0 if index else ticks)
            for index, pitch in enumerate(chord)
        ]
    return mido.MidiTrack(messages)


def midi_file(*tracks, kind=1):
    output = io.BytesIO()
    mido.MidiFile(type=kind, tracks=list(tracks)).save(file=output)
    return output.getvalue()


def tune(*pitches):
    return midi_file(track(pitches))


def raw_file(events, division=480):
    """A file of one track, whose events are given in hexadecimal."""
    data = bytes.fromhex(events)
    return struct.pack(">4sIHHH4sI", b"MThd", 6, 0, 1, division, b"MTrk", len(data)) + data
