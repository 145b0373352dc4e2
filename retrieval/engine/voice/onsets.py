"""Taps in a recording: the moments at which the sound suddenly grows (log spectral flux)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from ..errors import EngineError
from ..melody import Floats
from .sound import Samples, audible, spectrogram

RATE = 16_000
WINDOW, HOP = 256, 64
RISE_FRAMES = 4
CLOSEST_TAPS = 25  # Frames: 100 ms. Anything closer is an echo or a bounce.
OVER_NOISE = 3.5  # Times the recording's median flux.
LEAST_SHARE = 0.33  # Of a typical tap's flux.
OPENING = 40  # Frames in which a click may be the recorder starting,
OPENING_SHARE = 0.7  # unless it is this share of a typical tap's loudness.
FEWEST_TAPS = 2


def detect_onsets(samples: ArrayLike, rate: int) -> Floats:
    """When each tap, knock or clap of a mono recording falls, in seconds.

    Raises `EngineError` if the recording is silent or holds only noise.
    """
    # With this padding, frame `i` ends at sample `i * HOP`.
    spectrum = spectrogram(np.pad(audible(samples, rate, RATE), (WINDOW, 0)), WINDOW, HOP)
    flux = _flux(spectrum)
    highest = flux == _greatest_within(flux, CLOSEST_TAPS)
    taps = np.flatnonzero(highest & (flux > OVER_NOISE * np.median(flux)))
    if len(taps):
        taps = taps[flux[taps] >= LEAST_SHARE * _typical(flux[taps])]
        loudness = _greatest_within(spectrum.max(axis=1), 2 * RISE_FRAMES)[taps]
        taps = taps[(taps > OPENING) | (loudness > OPENING_SHARE * np.median(loudness))]
    if len(taps) < FEWEST_TAPS:
        raise EngineError("No taps were heard, only noise. Knock closer to the microphone.")
    return taps * HOP / RATE


def _flux(spectrum: Samples) -> Samples:
    # Sound under each band's usual level, or far under the loudest, counts for little.
    level = np.log1p(spectrum / (3 * spectrum.mean(axis=0) + 0.02 * spectrum.max()))
    before = np.pad(level, ((RISE_FRAMES, 0), (0, 0)))[:-RISE_FRAMES]
    return np.maximum(level - before, 0).sum(axis=1)


def _greatest_within(values: NDArray, reach: int) -> NDArray:
    return sliding_window_view(np.pad(values, reach), 2 * reach + 1).max(axis=1)


def _typical(peaks: NDArray) -> float:
    """The median by energy, which any number of small peaks does not drag down."""
    return float(np.quantile(peaks, 0.5, weights=peaks**2, method="inverted_cdf"))
