import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval.corpus import load_corpus
from retrieval.engine import MATCHERS, Catalogue, EngineError, Melody, Reference, Taps, get_matcher
from retrieval.engine.evaluation import find_places, mean_reciprocal_rank
from retrieval.engine.taps import shortlist
from tests.corpora import corpus
from tests.engine.tunes import catalogue_of, references, tapped, tune

CATALOGUE = Catalogue.build(references(60))
TAP_MATCHERS = [name for name in MATCHERS if name.startswith(("align", "contour"))]


def match(taps, catalogue=CATALOGUE, **options):
    return get_matcher("align").match(catalogue, taps, **options)


@pytest.mark.parametrize("slowness", [0.5, 1, 2])
def test_a_song_is_found_at_any_tempo(slowness):
    ranking = match(tapped(tune(7), slowness=slowness))
    assert (ranking.top(1)[0].song, ranking.top(1)[0].key) == (7, 1007)
    assert ranking.confident


def test_a_song_is_found_despite_slips_and_slowing_down():
    onsets = tapped(tune(7), stop=30).onsets
    onsets = np.sort([*np.delete(onsets, [5, 17]), onsets[10] + 0.1])
    assert match(Taps(onsets + 0.02 * onsets**2)).place_of(7).rank == 1


def test_a_hit_gives_the_passage_that_was_tapped():
    melody = tune(7)
    hit = match(tapped(melody, 15, 40)).top(1)[0]
    expected = (7, melody.onsets[15], melody.onsets[39] + melody.durations[39])
    assert (hit.song, hit.start_s, hit.end_s) == pytest.approx(expected)


def test_taps_may_run_past_the_end_of_an_excerpt():
    excerpts = catalogue_of(*(Melody(tune(song).onsets[:20]) for song in range(20)))
    assert match(tapped(tune(7), stop=40), excerpts).place_of(7).rank == 1


def test_a_repeated_passage_is_a_likelier_start():
    intro, theme, other = (np.diff(tune(seed, 17).onsets) for seed in (1, 2, 3))
    once, twice = (Melody(np.cumsum([0, *intro, *theme, *end])) for end in (other, theme))
    ranking = match(tapped(tune(2), stop=14), catalogue_of(once, twice))
    assert ranking.songs.tolist() == [1, 0]
    assert ranking.costs[1] - ranking.costs[0] > 0.3


def test_the_clock_and_double_presses_change_nothing():
    onsets = tapped(tune(7)).onsets
    odd = 1.8e9 + np.sort([*onsets, onsets[3], onsets[8] + 0.01])
    assert match(Taps(odd)).costs == pytest.approx(match(Taps(onsets)).costs, abs=0.05)


def test_a_songs_cost_does_not_depend_on_its_neighbours():
    together = match(tapped(tune(7), 40, 48))
    alone = [match(tapped(tune(7), 40, 48), catalogue_of(tune(song))) for song in together.songs]
    assert together.costs.tolist() == [ranking.costs[0] for ranking in alone]


def test_twin_songs_tie_and_neither_is_confident():
    ranking = match(tapped(tune(7)), catalogue_of(tune(7), tune(8), tune(7)))
    assert ranking.place_of(0) == (2, 1, 3)
    assert not ranking.confident


def test_unknown_songs_are_seldom_confident():
    assert sum(match(tapped(tune(song))).confident for song in range(100, 140)) <= 2


def test_a_few_taps_are_never_confident():
    assert not match(tapped(tune(7), stop=4, slowness=1), catalogue_of(tune(7))).confident


@pytest.mark.parametrize("large", [10, 10_000])
def test_pruning_keeps_the_best_song_and_its_cost(large, monkeypatch):
    monkeypatch.setattr(shortlist, "LARGE", large)
    for song in range(10):
        taps = tapped(tune(song), 2 * song, 2 * song + 20)
        pruned = match(taps, limit=3)
        assert 3 <= len(pruned.songs) < len(CATALOGUE)
        assert pruned.top(1)[0][:3] == match(taps).top(1)[0][:3]


def test_a_song_with_many_melodies_does_not_crowd_out_the_rest():
    catalogue = Catalogue.build(references(60) + [Reference(7, tune(7))] * 40)
    assert len(match(tapped(tune(7)), catalogue, limit=10).top(10)) == 10


@pytest.mark.parametrize("name", TAP_MATCHERS)
@pytest.mark.parametrize("limit", [None, 2])
def test_too_little_to_compare_gives_no_hits(name, limit):
    matcher = get_matcher(name)
    for taps in (Taps([]), Taps([3], [1])):
        ranking = matcher.match(CATALOGUE, taps, limit=limit)
        assert (ranking.top(), ranking.confident, ranking.place_of(0)) == ([], False, (60, 59, 60))
    assert matcher.match(Catalogue.build([]), tapped(tune(1)), limit=limit).top() == []


def test_two_thousand_taps_find_their_song():
    long = tune(99, 2000)
    assert match(tapped(long, stop=2000), catalogue_of(tune(1), long), limit=1).songs[0] == 1


GAPS = st.lists(st.sampled_from([0, 1e-9, 0.029, 0.2, 0.5, 3, 1e4]), max_size=40)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(GAPS, max_size=5), GAPS, st.data())
def test_any_taps_and_melodies_give_a_sound_ranking(songs, gaps, data):
    heights = data.draw(st.lists(st.floats(), min_size=len(gaps), max_size=len(gaps)))
    catalogue = catalogue_of(*(Melody(np.cumsum(song), np.arange(len(song)) % 5) for song in songs))
    matcher = get_matcher(data.draw(st.sampled_from(["align", "contour-both"])))
    limit = data.draw(st.sampled_from([None, 1]))
    hits = matcher.match(catalogue, Taps(np.cumsum(gaps), heights), limit=limit).top()
    assert all(0 <= hit.probability <= 1 and 0 <= hit.start_s <= hit.end_s for hit in hits)
    assert sum(hit.probability for hit in hits) <= 1 + 1e-9


def test_other_queries_and_matchers_are_refused():
    with pytest.raises(EngineError, match="takes Taps"):
        match([0, 1, 2])
    with pytest.raises(EngineError, match="Choose from align"):
        get_matcher("best")


@pytest.mark.parametrize(("name", "least"), [("mir-qbt", 0.865), ("qbt-symbolic", 0.84)])
def test_real_taps_find_their_songs(name, least):
    real = load_corpus([corpus(name) / "songs"], corpus(name) / "queries.list")
    places = find_places(get_matcher("align"), real.catalogue, real.queries, limit=10)
    assert mean_reciprocal_rank(places) >= least
