import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval.engine import Catalogue, Melody, Reference, default_matcher, get_matcher
from retrieval.engine.voice import Hum
from retrieval.engine.voice.matcher import overlay
from tests.engine.voice.singers import catalogue_of, sing, tune

TUNES = [tune(seed) for seed in range(200)]
CATALOGUE = catalogue_of(TUNES)
HUM = get_matcher("hum")

each_matcher = pytest.mark.parametrize("matcher", [HUM, get_matcher("vocalsearch")], ids=type)


def test_hums_go_to_the_hum_matcher():
    assert default_matcher(Hum([])) is HUM


@each_matcher
@pytest.mark.parametrize("key", [-19.4, 0, 30])
@pytest.mark.parametrize("slowness", [0.45, 1, 2])
@pytest.mark.parametrize("first", [0, 23])
def test_a_song_is_found_in_any_key_and_tempo_from_anywhere(matcher, key, slowness, first):
    song, last = TUNES[7], first + 15
    hit = matcher.match(CATALOGUE, sing(song, first, key=key, slowness=slowness)).top(1)[0]

    assert hit.song == 7
    assert hit.start_s == song.onsets[first]
    assert hit.end_s == pytest.approx(song.onsets[last] + song.durations[last])


@pytest.mark.parametrize("slowness", [0.2, 5])
def test_a_melody_stored_at_an_absurd_tempo_is_found(slowness):
    stored = Melody(TUNES[0].onsets * slowness, TUNES[0].pitches)
    assert HUM.match(catalogue_of([stored, *TUNES[1:]]), sing(TUNES[0], 10)).songs[0] == 0


def test_sloppy_singers_are_recognised_and_unknown_songs_are_not():
    known = [HUM.match(CATALOGUE, sing(TUNES[n], n, sloppiness=1, seed=n)) for n in range(20)]
    unknown = [HUM.match(CATALOGUE, sing(tune(900 + n), sloppiness=1, seed=n)) for n in range(20)]

    assert [ranking.songs[0] for ranking in known] == list(range(20))
    assert sum(ranking.confident for ranking in known) >= 17
    assert sum(ranking.confident for ranking in unknown) <= 2
    assert all(ranking.probabilities.sum() <= 1 for ranking in known + unknown)


@pytest.mark.parametrize("songs", [1, 5, 200])
def test_a_drone_is_never_confident(songs):
    assert not HUM.match(catalogue_of(TUNES[:songs]), Hum([57] * 300)).confident


def test_octave_errors_and_clicks_do_not_hide_the_song():
    pitch = np.pad(sing(TUNES[3], 5).pitch, 60)
    pitch[[10, 30]] = 80
    pitch[100:110] += 12 * (pitch[100:110] > 0)
    assert HUM.match(CATALOGUE, Hum(pitch)).top(1)[0][::4] == (3, TUNES[3].onsets[5])


def test_singing_may_run_past_the_end_of_an_excerpt():
    excerpt = Melody(TUNES[0].onsets[:14], TUNES[0].pitches[:14])
    assert HUM.match(catalogue_of([excerpt, *TUNES[1:]]), sing(TUNES[0], notes=22)).songs[0] == 0


@each_matcher
def test_identical_songs_tie(matcher):
    place = matcher.match(catalogue_of([*TUNES, TUNES[4]]), sing(TUNES[4])).place_of(4)
    assert (place.rank, place.ties) == (2, 1)


@each_matcher
def test_songs_without_pitches_are_not_candidates(matcher):
    rhythm = Melody(TUNES[0].onsets)
    references = [Reference(0, rhythm), Reference(1, TUNES[1]), Reference(1, rhythm, crowd=True)]
    for kept, found in ((references, [1]), (references[:1], []), ([], [])):
        assert matcher.match(Catalogue.build(kept), sing(TUNES[0])).songs.tolist() == found


@each_matcher
@pytest.mark.parametrize("pitch", [[], [0] * 100, [60] * 4])
def test_a_hum_with_no_singing_has_no_hits(matcher, pitch):
    ranking = matcher.match(CATALOGUE, Hum(pitch))
    assert (ranking.top(), ranking.confident) == ([], False)


def test_a_saved_catalogue_gives_the_same_answer(tmp_path):
    CATALOGUE.save(tmp_path / "index")
    saved, hum = Catalogue.open(tmp_path / "index"), sing(TUNES[9], sloppiness=1)
    assert HUM.match(saved, hum).top() == HUM.match(CATALOGUE, hum).top()


def test_the_index_stays_under_900_bytes_for_50_notes_however_slow():
    slow = [Melody(melody.onsets[:50] * 10, melody.pitches[:50]) for melody in TUNES]
    assert sum(a.nbytes for a in catalogue_of(slow).derived("voice").values()) < 900 * len(slow)


def test_the_overlay_lies_on_the_notes_that_were_sung():
    song = TUNES[2]
    track = overlay(song, sing(song, 20, key=-8.5, slowness=1.3))
    times = song.onsets[20] + np.arange(len(track)) * track.hop
    written = song.pitches[song.onsets.searchsorted(times, side="right") - 1]

    assert times[-1] == pytest.approx(song.onsets[35] + song.durations[35], abs=0.05)
    assert np.mean(np.abs(track.pitch - written) < 0.7) > 0.75


@each_matcher
@settings(max_examples=80, derandomize=True, deadline=None)
@given(
    notes=st.lists(st.tuples(st.floats(0, 30), st.integers(0, 127)), max_size=12),
    sung=st.lists(st.tuples(st.integers(1, 300), st.just(0) | st.floats(0, 128)), max_size=12),
)
def test_any_hum_against_any_melody_gives_a_sound_answer(matcher, notes, sung):
    melody = Melody(np.cumsum([length for length, _ in notes]), [pitch for _, pitch in notes])
    hum = Hum([pitch for frames, pitch in sung for _ in range(frames)])

    for hit in matcher.match(catalogue_of([melody, TUNES[0]]), hum).top():
        assert 0 <= hit.probability <= 1
        assert 0 <= hit.start_s <= hit.end_s
    assert overlay(melody, hum).seconds <= 400
