import numpy as np
import pytest

from retrieval.engine import Melody, Taps, get_matcher
from tests.engine.tunes import catalogue_of, tapped, tune

ONE_RHYTHM = catalogue_of(*(Melody(tune(0).onsets, tune(song).pitches) for song in range(8)))
ONSETS = tapped(tune(0)).onsets
DRAWN = tune(5).pitches[:24] + np.random.default_rng(0).normal(0, 1, 24)


def match(heights, catalogue=ONE_RHYTHM):
    return get_matcher("align").match(catalogue, Taps(ONSETS, heights))


def test_heights_tell_apart_songs_with_one_rhythm():
    assert match(None).place_of(5).ties == 7
    assert match(DRAWN).place_of(5).rank == 1
    assert match(DRAWN).confident


def test_heights_may_be_in_any_unit():
    assert match(300 + 17 * DRAWN).costs == pytest.approx(match(DRAWN).costs, abs=1e-3)


def test_a_few_missing_heights_do_no_harm():
    assert match(np.where(np.arange(24) % 7 == 0, np.nan, DRAWN)).place_of(5).rank == 1


@pytest.mark.parametrize(
    "heights",
    [np.full(24, 0.5), np.arange(24) % 8, np.full(24, np.nan)],
    ids=["flat", "climb", "none"],
)
def test_heights_that_draw_nothing_are_ignored(heights):
    assert match(heights).costs.tolist() == match(None).costs.tolist()


def test_ground_truth_without_pitches_is_matched_on_rhythm():
    unpitched = catalogue_of(Melody(tune(0).onsets))
    assert match(DRAWN, unpitched).costs == pytest.approx(match(None, unpitched).costs, abs=1e-3)


def test_heights_find_the_passage_in_an_even_rhythm():
    melody = Melody(np.arange(48) * 0.4, tune(3).pitches)
    taps = Taps(melody.onsets[20:44], melody.pitches[20:44])
    assert get_matcher("align").match(catalogue_of(melody), taps).top()[0].start_s == 8
