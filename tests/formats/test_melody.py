import numpy as np
import pytest

from benchmarks import melody_track
from benchmarks.arrangements import read_arrangements
from collection.demo import demo_tunes
from collection.formats import melody_rule, parse_parts
from collection.formats.melody import find_melodies
from collection.formats.voices import Voice, all_mono
from tests.corpora import corpus
from tests.midi_files import midi_file, track

TUNE = [64, 64, 65, 67, 67, 65, 64, 62, 60, 60, 62, 64, 64, 62, 62, 60]
BAND = midi_file(
    track([36, 43] * 4, channel=1, ticks=960),
    track([(48, 52, 55), (47, 50, 55)] * 2, channel=2, ticks=1920),
    track([81, 42] * 16, channel=9, ticks=240),
    track(TUNE, name="Flute"),
)


def chosen(method):
    return [part for part in parse_parts(BAND, ".mid", method) if part.chosen]


def test_the_default_finds_the_tune_and_keeps_the_other_tracks_but_the_drums():
    first, *others = parse_parts(BAND, ".mid")
    assert (first.label, first.chosen) == ("Track 4, channel 1: Flute", True)
    assert first.notes.pitches.tolist() == TUNE
    assert {part.label for part in others if not part.chosen} == {
        "Track 1, channel 2",
        "Track 2, channel 3",
        "All tracks together",
    }


def test_all_mono_takes_the_highest_note_of_all_tracks_at_each_start():
    [part] = chosen("all-mono")
    assert (part.label, part.notes.pitches.tolist()) == ("All tracks together", TUNE)


def test_all_channels_chooses_the_top_line_of_every_track():
    assert sorted(part.notes.pitches[0] for part in chosen("all-channels")) == [36, 55, 64]


def test_entropy_chooses_the_least_predictable_track():
    assert [part.notes.pitches.tolist() for part in chosen("entropy")] == [TUNE]


def test_entropy_is_in_bits_given_the_note_before():
    # 60 is followed by 62 or 64, evenly, and each of those always by 60.
    assert melody_rule.entropy(np.array([60, 62, 60, 64, 60], np.int16)) == pytest.approx(0.5)


def test_a_played_chord_is_one_note_but_a_fast_run_is_not():
    starts, pitches = np.array([0, 0.01, 0.02]), np.array([60, 67, 64])
    assert all_mono(Voice(starts, starts + 1, pitches)).pitches.tolist() == [67]
    assert all_mono(Voice(starts, starts + 0.009, pitches)).pitches.tolist() == [60, 67, 64]


def test_a_left_hand_in_the_melodys_own_track_is_left_out():
    # A held G with a chord and an E under it, a bass note in a rest, and a fall of an octave.
    notes = [
        (0, 1, 67),
        (0, 1, 48),
        (0.5, 1, 64),
        (1, 1.5, 72),
        (1.5, 2, 43),
        (2, 3, 60),
        (3, 4, 72),
    ]
    starts, ends, pitches = map(np.array, zip(*notes, strict=True))
    tune, everything = find_melodies([Voice(starts, ends, pitches)])
    assert tune.notes.pitches.tolist() == [67, 72, 60, 72]
    assert everything.notes.pitches.tolist() == [67, 64, 72, 43, 60, 72]


@pytest.mark.parametrize(("name", "wins"), [("Melody", True), ("Backing vocals", False)])
def test_a_track_named_as_the_melody_wins_a_close_call(name, wins):
    data = midi_file(track(TUNE), track([pitch - 3 for pitch in TUNE], channel=1, name=name))
    assert (name in parse_parts(data, ".mid")[0].label) == wins


def test_short_tunes_are_found_over_a_bass_and_chords():
    for tune in demo_tunes():
        notes, beats = tune.notes, np.arange(0, tune.notes.seconds, 0.5)
        roots = np.resize([0, 7, 0, 7, 5, 0, 7, 2], len(beats))
        bass = Voice(beats, beats + 0.5, 36 + roots)
        chords = Voice(
            beats.repeat(3), beats.repeat(3) + 0.5, (roots[:, None] + [55, 60, 64]).ravel()
        )
        melody = Voice(notes.onsets, notes.onsets + notes.durations, notes.pitches, track=5)
        assert find_melodies([bass, chords, melody])[0].label.startswith("Track 6"), tune.title


def test_the_rule_finds_the_melodies_of_songs_that_it_was_not_fitted_on():
    songs = read_arrangements(corpus("arrangements"))
    versions = melody_track.versions_of(songs)
    traits = {name: list(map(melody_track.traits_of, some)) for name, some in versions.items()}
    right = melody_track.cross_validate(traits)
    assert right["as published"] >= 0.97 * len(songs)
    assert min(count for name, count in right.items() if "drums" in name) >= 0.95 * len(songs)

    fitted = melody_track.fit([song for name in melody_track.FITTED_ON for song in traits[name]])
    assert list(melody_rule.WEIGHTS.values()) == pytest.approx(fitted, abs=0.05)
