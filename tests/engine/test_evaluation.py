import pytest
from scipy.stats import binomtest

from retrieval.engine import Catalogue, EngineError, Place, get_matcher
from retrieval.engine.evaluation import Query, estimate, mcnemar, summarise, two_song_test
from tests.engine.tunes import references, tapped, tune

FIRST, SECOND = Place(1, 0, 20), Place(2, 0, 20)


def test_a_summary_of_known_ranks():
    summary = summarise([FIRST, SECOND, Place(8, 0, 20), Place(20, 0, 20)])
    assert [part.value for part in summary[1:4]] == [0.25, 0.5, 0.75]
    assert summary.mrr.value == pytest.approx((1 + 1 / 2 + 1 / 8 + 1 / 20) / 4)


def test_a_tie_counts_as_a_draw_of_lots():
    summary = summarise([Place(rank=2, ties=1, candidates=20)])
    assert (summary.top1.value, summary.mrr.value) == (0.5, 0.75)


@pytest.mark.parametrize(("right", "total"), [(0, 5), (7, 20), (20, 20)])
def test_intervals_are_wilsons(right, total):
    expected = binomtest(right, total).proportion_ci(method="wilson")
    assert estimate([1] * right + [0] * (total - right))[1:] == pytest.approx(expected, abs=1e-4)


def test_queries_that_fail_together_widen_the_interval():
    scores, songs = [1] * 60 + [0] * 60, [k // 20 for k in range(120)]
    assert estimate(scores, songs).low < estimate(scores).low - 0.1


def test_mcnemar_counts_the_disagreements():
    result = mcnemar([FIRST] * 15 + [SECOND] * 3, [FIRST] * 3 + [SECOND] * 12 + [FIRST] * 3)
    assert result == pytest.approx((12, 3, 81 / 15, binomtest(3, 15).pvalue))
    assert mcnemar([FIRST], [SECOND], top=5) == (0, 0, 0, 1)


def test_the_two_song_test_ignores_other_songs_and_their_queries():
    queries = [Query(tapped(tune(song)), song) for song in range(5)]
    places = two_song_test(get_matcher(), Catalogue.build(references(5)), queries, (1, 3))
    assert places == [Place(1, 0, 2)] * 2


def test_nothing_cannot_be_summarised():
    with pytest.raises(EngineError, match="no queries"):
        summarise([])
