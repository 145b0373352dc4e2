import numpy as np

from retrieval.engine import Melody, Taps, get_matcher
from retrieval.engine.taps.contour import melody_contour, rhythm_contour
from tests.engine.tunes import catalogue_of


def cost(name, taps, melody):
    return get_matcher(name).match(catalogue_of(melody), taps).top()[0].cost


def test_rhythm_is_the_same_within_a_fifth_of_the_mean_interval():
    assert rhythm_contour(np.cumsum([5, 1, 1.1, 1.4, 0.5])) == b"SUD"


def test_melody_is_the_same_within_a_fifth_of_the_largest_step():
    assert melody_contour(np.array([0, 10, 11, np.nan, 8, 8])) == b"USDS"


def test_whole_strings_pay_for_untapped_notes_and_openings_do_not():
    melody = Melody([0, 1, 3, 4, 6, 7, 9])
    assert cost("contour-rhythm", Taps([0, 1, 3, 4]), melody) == 3
    assert cost("contour-rhythm-opening", Taps([0, 1, 3, 4]), melody) == 0


def test_both_contours_weigh_the_same():
    melody, taps = Melody([0, 1, 3, 4], [60, 62, 64, 66]), Taps([0, 1, 3, 4], [4, 3, 2, 1])
    assert cost("contour-melody", taps, melody) == 3
    assert cost("contour-both", taps, melody) == 1.5
