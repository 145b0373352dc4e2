import numpy as np

from retrieval.engine import Melody
from retrieval.engine.taps.confusion import confusable_pairs
from tests.engine.tunes import catalogue_of, tune


def test_songs_that_open_alike_are_paired_once():
    opens_alike = Melody(np.append(tune(2).onsets[:20], 30 + tune(9).onsets))
    catalogue = catalogue_of(*(tune(song) for song in range(6)), opens_alike, Melody([0]))
    assert [{pair.song, pair.rival} for pair in confusable_pairs(catalogue)] == [{2, 6}]
