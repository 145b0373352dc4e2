"""Made-up tunes, and made-up people who tap them."""

import numpy as np

from retrieval.engine import Catalogue, Melody, Reference, Taps


def tune(seed, notes=48):
    random = np.random.default_rng(seed)
    intervals = random.choice([0.2, 0.4, 0.6, 0.8, 1.2], notes, p=[0.3, 0.4, 0.1, 0.15, 0.05])
    pitches = 64 + np.cumsum(random.integers(-4, 5, notes))
    return Melody(np.cumsum(intervals) - intervals, pitches, 0.9 * intervals)


def references(count):
    """Song n is tune(n), under the key 1000 + n."""
    return [Reference(song, tune(song), key=1000 + song) for song in range(count)]


def catalogue_of(*melodies):
    return Catalogue.build(Reference(song, melody) for song, melody in enumerate(melodies))


def tapped(melody, first=0, stop=24, *, slowness=1.2, wobble=0.06, seed=0):
    intervals = np.diff(melody.onsets[first:stop])
    intervals = (
        slowness * intervals * np.random.default_rng(seed).lognormal(0, wobble, len(intervals))
    )
    return Taps(np.cumsum([0, *intervals]))
