import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval.engine import MATCHERS, Catalogue, EngineError, Melody, Reference, get_matcher
from retrieval.engine.notes import MAX_NOTES, Notes, align
from tests.factories import random_notes

NOTE_MATCHERS = [name for name in MATCHERS if name.startswith(("notes", "ngram", "local"))]
TWINKLE = [60, 60, 67, 67, 69, 69, 67, 65, 65, 64, 64, 62, 62, 60]
SPELLINGS = {
    "contour": lambda step: (step > 0) - (step < 0),
    "mod12": lambda step: step and math.copysign((abs(step) - 1) % 12 + 1, step),
    "exact": lambda step: step,
}

# Few pitches, so that grams recur, and far apart, so that the spellings differ.
tunes = st.lists(st.sampled_from([48, 50, 60, 62, 74]), max_size=40)


def catalogue_of(*tunes):
    return Catalogue.build(
        Reference(song, Melody(np.arange(len(tune)) / 2, tune)) for song, tune in enumerate(tunes)
    )


def among_others(tune):
    return catalogue_of(tune, *(random_notes(seed, 50).pitches for seed in range(100)))


def costs_by_song(name, catalogue, pitches):
    ranking = get_matcher(name).match(catalogue, Notes(pitches))
    return dict(zip(ranking.songs.tolist(), ranking.costs.tolist(), strict=True))


def spelt(tune, spelling):
    return [SPELLINGS[spelling](step) for step in np.diff(tune).tolist()]


def grams(symbols):
    return {tuple(symbols[start : start + 5]) for start in range(len(symbols) - 4)}


def smith_waterman(first, second):
    table = np.zeros((len(first) + 1, len(second) + 1))
    for i, a in enumerate(first):
        for j, b in enumerate(second):
            paired = table[i, j] + (1 if a == b else -1)
            table[i + 1, j + 1] = max(0, paired, table[i, j + 1] - 2, table[i + 1, j] - 2)
    return table.max()


@pytest.mark.parametrize("name", NOTE_MATCHERS)
def test_a_passage_is_found_in_any_key_and_located(name):
    catalogue = among_others([72, 55, 71, 50, *TWINKLE, 79, 52])

    [hit] = get_matcher(name).match(catalogue, Notes(np.add(TWINKLE, 5)), limit=1).top(1)

    assert (hit.song, hit.start_s, hit.end_s) == (0, 2.0, 8.5)


@pytest.mark.parametrize("spelling", SPELLINGS)
@given(songs=st.lists(tunes, min_size=1, max_size=4), start=st.integers(0, 9), extra=tunes)
def test_the_index_counts_distinct_grams_over_log_length(spelling, songs, start, extra):
    query = songs[0][start:] + extra
    common = [len(grams(spelt(song, spelling)) & grams(spelt(query, spelling))) for song in songs]
    expected = {i: -n / math.log(len(songs[i]) - 1) for i, n in enumerate(common) if n}

    found = costs_by_song(f"ngram-{spelling}", catalogue_of(*songs), query)

    assert found == pytest.approx(expected)


@pytest.mark.parametrize("spelling", SPELLINGS)
@given(songs=st.lists(tunes, min_size=1, max_size=3), query=tunes)
def test_local_alignment_agrees_with_the_textbook(spelling, songs, query):
    scores = [smith_waterman(spelt(query, spelling), spelt(song, spelling)) for song in songs]

    found = costs_by_song(f"local-{spelling}", catalogue_of(*songs), query)

    assert found == {song: -score for song, score in enumerate(scores) if score}


@pytest.mark.parametrize(
    ("played", "tenths"),
    [
        ([60, 64, 69, 62, 71, 59, 67], 0),
        ([60, 64, 69, 55, 71, 59, 67], align.WRONG_NOTE),
        ([60, 64, 69, 71, 59, 67], align.MISSED_NOTE),
        ([60, 64, 69, 50, 62, 71, 59, 67], align.EXTRA_NOTE),
        ([60, 64, 69, 69, 62, 71, 59, 67], align.EXTRA_REPEAT),
        ([69, 62, 71, 59, 67], align.START_ELSEWHERE),
    ],
)
def test_the_aligner_prices_each_slip_once(played, tenths):
    catalogue = catalogue_of([60, 64, 69, 62, 71, 59, 67])

    assert costs_by_song("notes", catalogue, played) == {0: pytest.approx(tenths / 10)}


@given(songs=st.lists(tunes, min_size=2, max_size=4), query=tunes)
def test_a_songs_cost_does_not_depend_on_its_neighbours(songs, query):
    filler = [60, 61] * (align.BLOCK // 2 - 10)  # Puts the edge of a block among the songs.
    together = costs_by_song("notes", catalogue_of(filler, *songs), query)

    for song, tune in enumerate(songs, start=1):
        assert together.get(song) == costs_by_song("notes", catalogue_of(tune), query).get(0)


def test_the_aligner_is_confident_only_of_a_song_that_is_there():
    matcher, query = get_matcher("notes"), Notes(TWINKLE)

    assert matcher.match(among_others(TWINKLE), query).confident
    assert not matcher.match(among_others([60, 62, 64]), query).confident


def test_the_longest_query_cannot_overflow():
    [cost] = costs_by_song("notes", catalogue_of([60, 60]), [0, 127] * (MAX_NOTES // 2)).values()

    assert 500 < cost < align.NEVER / 10


@pytest.mark.parametrize("name", NOTE_MATCHERS)
def test_rhythms_empty_catalogues_and_lone_notes_match_nothing(name):
    rhythm = Catalogue.build([Reference(0, Melody(range(20)))])

    assert costs_by_song(name, rhythm, TWINKLE) == {}
    assert costs_by_song(name, catalogue_of(), TWINKLE) == {}
    assert costs_by_song(name, catalogue_of(TWINKLE), [60]) == {}


@pytest.mark.parametrize("pitches", [[440, 494], [60, None], [[60]], ["C4"], [60] * 201])
def test_bad_notes_are_refused_by_name(pitches):
    with pytest.raises(EngineError, match=r"^notes"):
        Notes(pitches)
