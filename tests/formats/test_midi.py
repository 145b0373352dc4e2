from contextlib import suppress

import mido
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from collection.formats import FormatError, parse_parts, read_melodies
from collection.formats.midi import parse_voices
from tests.corpora import corpus
from tests.midi_files import midi_file, raw_file, track, tune

SCALE = [60, 62, 64, 65, 67, 69, 71, 72]


def tempo_track(*changes):
    return mido.MidiTrack(
        mido.MetaMessage("set_tempo", tempo=tempo, time=time) for time, tempo in changes
    )


def test_tempo_changes_in_another_track_are_followed():
    data = midi_file(tempo_track((0, 1_000_000), (720, 250_000)), track([60, 62, 64, 65]))
    [voice] = parse_voices(data)
    assert voice.starts == pytest.approx([0, 1, 1.625, 1.875])
    assert voice.ends == pytest.approx([1, 1.625, 1.875, 2.125])


def test_each_track_of_a_type_2_file_keeps_its_own_tempo():
    slow = tempo_track((0, 1_000_000)) + track([60, 62])
    first, second = parse_voices(midi_file(slow, track([60, 62]), kind=2))
    assert (first.starts[1], second.starts[1]) == pytest.approx((1, 0.5))


def test_time_in_film_frames_ignores_tempo():
    data = raw_file("00 ff5103 0f4240  00 903c40  64 803c00", division=0xE728)  # 25 x 40 a second
    assert parse_voices(data)[0].ends == pytest.approx([0.1])


def test_a_repeated_note_that_starts_before_the_last_is_released_is_two_notes():
    [voice] = parse_voices(raw_file("00 903c40  60 3c40  00 3c00  60 3c00", division=96))
    assert voice.starts.tolist() == pytest.approx([0, 0.5])
    assert voice.ends.tolist() == pytest.approx([0.5, 1])


def test_a_note_that_is_never_released_ends_with_its_track():
    assert parse_voices(raw_file("00 903c40  60 ff2f00", division=96))[0].ends == pytest.approx(
        [0.5]
    )


@pytest.mark.parametrize(
    "wrap",
    [
        lambda data: data[:14] + b"Junk\0\0\0\3abc" + data[14:],
        lambda data: b"RIFF\0\0\0\0RMIDdata\0\0\0\0" + data,
        lambda data: data + b"\x1a" * 40,
    ],
    ids=["unknown chunk", "RIFF", "padding"],
)
def test_what_surrounds_the_tracks_is_skipped(wrap):
    assert parse_voices(wrap(tune(*SCALE)))[0].pitches.tolist() == SCALE


def test_a_file_cut_anywhere_is_refused():
    data = midi_file(track(SCALE), track(SCALE, channel=1))
    for length in range(len(data)):
        with pytest.raises(FormatError, match=r"cut off|not a MIDI file"):
            parse_voices(data[:length])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (raw_file("00 3c40"), "no status byte"),
        (raw_file("00 903c"), "middle of an event"),
        (raw_file("00 903c40 00 ff0105 41"), "last event is cut off"),
        (raw_file("00 90bc40"), "pitch 188"),
        (raw_file("00 903c40 00 f4"), "0xf4"),
        (raw_file("ffffffff7f 903c40"), "more than four bytes"),
        (raw_file("00 ff5103 000000 00 903c40"), "tempo is zero"),
        (raw_file("00 903c40 00 ff2f00 00 903e40"), "events follow its end"),
        (raw_file("00 903c40", division=0), "division is zero"),
        (raw_file("00 903c40 ffffff7f 903e40"), "6 hours"),
        (raw_file("00 ff2f00"), "no notes"),
        (midi_file(track([36, 38], channel=9)), "only drums"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_cause(data, cause):
    with pytest.raises(FormatError, match=cause):
        parse_parts(data, ".mid")


@given(st.lists(st.tuples(st.integers(8, 120), st.integers(0, 255)), max_size=4))
def test_damage_raises_nothing_but_format_errors(changes):
    data = bytearray(midi_file(track(SCALE), track(SCALE, channel=1)))
    for position, byte in changes:
        data[position] = byte
    with suppress(FormatError):
        assert all(
            (np.diff(part.notes.onsets) > 0).all() for part in parse_parts(bytes(data), ".mid")
        )


def test_every_unusual_form_is_read_whole():
    counts = {"2-tracks": 16, "karaoke": 29, "chords": 24, "velocity": 9, "track-length": 1}
    paths = sorted(corpus("midi-forms").glob("*.mid"))
    assert len(paths) == 17
    for path in paths:
        expected = next((count for word, count in counts.items() if word in path.name), 8)
        assert sum(len(voice.pitches) for voice in parse_voices(path.read_bytes())) == expected
        if expected == 8 and "damper" not in path.name:
            assert read_melodies(path)[0].pitches.tolist() == SCALE


@pytest.mark.parametrize("name", ["mir-qbt/songs", "arrangements"])
def test_real_files_give_the_times_that_mido_gives(name):
    for path in sorted(corpus(name).glob("*.mid"))[::30]:
        now, expected = 0.0, []
        for message in mido.MidiFile(path):
            now += message.time
            if message.type == "note_on" and message.velocity:
                expected.append(now)
        starts = np.concatenate([voice.starts for voice in parse_voices(path.read_bytes())])
        assert sorted(starts) == pytest.approx(expected, abs=1e-6)
