import numpy as np
import pytest

from retrieval.engine import Catalogue, EngineError, Place, Ranking, Reference
from tests.engine.tunes import references, tune


def ranking_of(costs, given=None, **options):
    catalogue = Catalogue.build(given or references(len(costs)))
    return Ranking(
        catalogue, np.array(costs), passage=lambda number: (number, number + 1), **options
    )


def test_a_tied_song_stands_behind_all_that_it_ties_with():
    ranking = ranking_of([2.0, 2.0, 1.0, 2.0])
    assert [ranking.place_of(song) for song in (0, 2, 3)] == [(4, 2, 4), (1, 0, 4), (4, 2, 4)]


def test_unmatched_songs_tie_for_last_and_are_no_hits():
    ranking = ranking_of([np.inf, 1.0, np.inf])
    assert [hit.song for hit in ranking.top()] == [1]
    assert ranking.place_of(0) == Place(rank=3, ties=1, candidates=3)


def test_an_unknown_song_has_no_place():
    with pytest.raises(EngineError, match="Song 5"):
        ranking_of([1.0]).place_of(5)


def test_a_song_appears_once_with_its_best_melody():
    given = [Reference(7, tune(0), 70), Reference(7, tune(1), 71), Reference(8, tune(2), 80)]
    hits = ranking_of([3.0, 1.0, 2.0], given).top()
    assert [(hit.song, hit.key, hit.cost) for hit in hits] == [(7, 71, 1), (8, 80, 2)]


def test_a_hit_by_a_crowd_take_shows_the_ground_truth():
    given = [Reference(7, tune(1), 999, crowd=True), Reference(7, tune(0), 70)]
    (hit,) = ranking_of([np.inf, 1.0], given).top()
    assert (hit.key, hit.cost, hit.start_s) == (70, 1, 0)


def test_only_a_calibrated_ranking_is_confident():
    assert not ranking_of([0.0, 50.0]).confident
    assert ranking_of([0.0, 50.0], calibrate=lambda costs: np.array([0.9, 0])).confident
    assert not ranking_of([0.0, 50.0], calibrate=lambda costs: np.array([0.5, 0])).confident
