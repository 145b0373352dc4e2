import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from collection.demo import demo_tunes, load_demo, practice_tunes
from collection.demo.tunes import parse_notation
from collection.formats import read_melodies
from collection.models import Melody, Song
from tests.corpora import corpus

TUNES = {tune.title: tune for tune in demo_tunes()}


def test_notation_gives_pitches_lengths_and_rests():
    notes = parse_notation("r | C4:1.5 F#4:.5 r | Bb3", tempo=120)
    assert notes.onsets.tolist() == [0, 0.75, 1.5]
    assert notes.durations.tolist() == [0.75, 0.25, 0.5]
    assert notes.pitches.tolist() == [60, 66, 58]


def test_practice_tunes_are_not_among_the_songs():
    assert len(practice_tunes()) == 3
    assert not {tune.title for tune in practice_tunes()} & TUNES.keys()


def test_every_tune_is_a_singable_excerpt_with_lyrics():
    for tune in (*practice_tunes(), *demo_tunes()):
        assert 6 < tune.notes.seconds < 21, tune.title
        assert np.ptp(tune.notes.pitches) <= 19, tune.title
        assert 1 <= len(tune.notes) / len(tune.lyrics.split()) <= 2.2, tune.title


def steps(notes):
    """Each interval, with the time that it takes in halves of the usual time."""
    gaps = np.diff(notes.onsets)
    return list(
        zip(
            np.diff(notes.pitches).tolist(),
            np.rint(2 * gaps / np.median(gaps[:20]) + 0.1).tolist(),
            strict=True,
        )
    )


@pytest.mark.parametrize(
    ("title", "number", "differences"),
    [
        ("Yankee Doodle", 10, 5),  # Theirs has upbeats to the first and third lines.
        ("Twinkle, Twinkle, Little Star", 14, 0),
        ("Old MacDonald Had a Farm", 17, 0),
        ("Happy Birthday", 20, 1),  # Theirs pauses on the name.
        ("Brother John (Frère Jacques)", 22, 0),
        ("London Bridge", 30, 0),
        ("Oh! Susanna", 36, 0),
        ("This Old Man", 41, 0),
    ],
)
def test_transcriptions_agree_with_independent_versions(title, number, differences):
    ours = steps(TUNES[title].notes)
    theirs = steps(read_melodies(corpus("mir-qbsh") / "songs" / f"{number:05}.mid")[0])
    assert (
        min(Levenshtein.distance(ours, theirs[: len(ours) + more]) for more in range(3))
        <= differences
    )


def test_loading_the_demo_twice_publishes_each_song_once_and_keeps_edits(db):
    load_demo()
    Song.objects.filter(song_title="Happy Birthday").update(lyrics="Edited")
    load_demo()
    assert Song.objects.filter(published=True).count() == Melody.objects.count() == len(TUNES) >= 24
    assert Song.objects.get(song_title="Happy Birthday").lyrics == "Edited"
    stored = Song.objects.get(song_title="The Star-Spangled Banner").ground_truth().notes
    assert stored.pitches[:6].tolist() == [67, 64, 60, 64, 67, 72]
