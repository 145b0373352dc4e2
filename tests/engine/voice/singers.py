"""Simulated tunes and singers."""

import numpy as np

from retrieval.engine import Catalogue, Melody, Reference
from retrieval.engine.voice import Hum
from retrieval.engine.voice.hum import hum_of

RATE = 16_000


def tune(seed, notes=60):
    random = np.random.default_rng(seed)
    lengths = random.choice([0.25, 0.5, 0.5, 0.75, 1.0], notes)
    scale = np.array([55, 57, 59, 60, 62, 64, 65, 67, 69, 71])
    degrees = np.abs((np.cumsum(random.integers(-2, 3, notes)) + 4) % 18 - 9)
    return Melody(np.cumsum(lengths) - lengths, scale[degrees], lengths * 0.9)


def catalogue_of(melodies):
    return Catalogue.build(Reference(song, melody) for song, melody in enumerate(melodies))


def sing(melody, first=0, notes=16, *, key=0, slowness=1, sloppiness=0, seed=0):
    """At a sloppiness of 1, notes are off by half a semitone and a tenth of their length."""
    random, part = np.random.default_rng(seed), slice(first, first + notes)
    pitches = melody.pitches[part] + key
    lengths = melody.durations[part] / 0.9 * slowness
    pitches = pitches + sloppiness * random.normal(0, 0.5, len(pitches))
    lengths = lengths * np.exp(sloppiness * random.normal(0, 0.1, len(pitches)))
    return hum_of(Melody(np.cumsum(lengths) - lengths, pitches, lengths * 0.9))


def sound_of(hum: Hum, *, harmonics=5, rate=RATE):
    pitch = hum.pitch[(np.arange(int(hum.seconds * rate)) / rate / hum.hop).astype(int)]
    phase = 2 * np.pi * np.cumsum(440 * 2 ** ((pitch - 69) / 12)) / rate
    voice = (pitch > 0) * sum(np.sin(k * phase) / k for k in range(1, harmonics + 1))
    return 0.3 * voice + np.random.default_rng(0).normal(0, 0.003, len(voice))
