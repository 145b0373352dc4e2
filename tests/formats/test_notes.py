import io
import wave

import mido
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from collection.formats import FormatError, parse_parts, synth
from collection.formats.midi_writer import to_midi
from collection.formats.notes import Notes

THREE = Notes.of([2, 2.5, 3.25], [0.4, 0.75, 1], [57, 69, 64])


@given(st.lists(st.tuples(st.floats(0, 86_400), st.floats(0, 60), st.integers(0, 127)), min_size=1))
def test_stored_notes_come_back_to_a_tenth_of_a_millisecond(rows):
    notes = Notes.of(*zip(*sorted(rows), strict=True))
    back = Notes.from_bytes(memoryview(notes.to_bytes()))
    assert back.onsets == pytest.approx(notes.onsets, abs=5.1e-5)
    assert back.durations == pytest.approx(notes.durations, abs=5.1e-5)
    assert back.pitches.tolist() == notes.pitches.tolist()


def test_the_stored_layout_is_fixed():
    assert Notes.of([0], [0.0258], [60]).to_bytes() == b"QBT\1" + bytes.fromhex(
        "00000000 02010000 3c"
    )


def test_a_rhythm_is_stored_without_pitches():
    back = Notes.from_bytes(Notes.of([1, 1.5]).to_bytes())
    assert (back.onsets.tolist(), back.durations, back.pitches) == ([0, 0.5], None, None)


def test_damaged_bytes_are_refused():
    with pytest.raises(FormatError, match="damaged"):
        Notes.from_bytes(THREE.to_bytes()[:-1])


def test_notes_written_as_midi_read_back_the_same():
    assert parse_parts(to_midi(THREE), ".mid")[0].notes.to_bytes() == THREE.to_bytes()
    assert mido.MidiFile(file=io.BytesIO(to_midi(THREE))).length == pytest.approx(THREE.seconds)


def heard(notes):
    with wave.open(io.BytesIO(synth.to_wav(notes))) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32768
    return samples[round(synth.LEAD_IN_SECONDS * synth.RATE) :]


def test_each_note_sounds_at_its_pitch():
    samples = heard(THREE)
    for onset, hertz in zip(THREE.onsets, [220, 440, 329.6], strict=True):
        span = samples[round(onset * synth.RATE) :][: synth.RATE // 4]
        assert np.abs(np.fft.rfft(span, synth.RATE)).argmax() == pytest.approx(hertz, abs=2)
    assert 0.5 < np.abs(samples).max() < 1


def test_a_rhythm_sounds_as_clicks_at_its_onsets():
    sounding = np.flatnonzero(heard(Notes.of([0, 0.3, 1]))) / synth.RATE
    assert sounding[np.diff(sounding, prepend=-1) > 0.1] == pytest.approx([0, 0.3, 1], abs=0.002)


def test_the_sound_of_a_very_long_melody_is_cut_short():
    assert len(heard(Notes.of([0, 80_000], [70_000, 1], [0, 127]))) < 301 * synth.RATE
