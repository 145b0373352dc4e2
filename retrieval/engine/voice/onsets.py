"""Taps in a recording: the moments at which the sound suddenly grows (log spectral flux)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from ..errors import EngineError
from ..melody import Floats
from .sound import Samples, audible, spectrogram

RATE = 16_000
WINDOW, HOP = 256, 64
RISE_FRAMES = 3
CLOSEST_TAPS = 0.09  # Seconds. Anything closer is an echo or a bounce.
LEAST_SHARE = 0.25  # Of a typical tap's strength.
OVER_NOISE = 3.5  # Times the recording's median flux.
FEWEST_TAPS = 2


def detect_onsets(samples: ArrayLike, rate: int) -> Floats:
    """When each tap, knock or clap of a mono recording falls, in seconds.

    Raises `EngineError` if the recording is silent or holds only noise.
    """
    flux = _flux(audible(samples, rate, RATE))
    reach = round(CLOSEST_TAPS * RATE / HOP)
    highest_near = sliding_window_view(np.pad(flux, reach), 2 * reach + 1).max(axis=1)
    peaks = np.flatnonzero((flux == highest_near) & (flux > OVER_NOISE * np.median(flux)))
    if len(peaks) < FEWEST_TAPS:
        raise EngineError("No taps were heard, only noise. Knock closer to the microphone.")
    typical = np.quantile(flux[peaks], 0.75)
    return peaks[flux[peaks] >= LEAST_SHARE * typical] * HOP / RATE


def _flux(sound: Samples) -> Floats:
    """How much the spectrum has risen at each frame. Frame `i` ends at sample `i * HOP`."""
    spectrum = spectrogram(np.pad(sound, (WINDOW, 0)), WINDOW, HOP)
    # Sound under each band's usual level, or far under the loudest, counts for little.
    floor = 2 * np.median(spectrum, axis=0) + 0.01 * spectrum.max()
    level = np.log1p(spectrum / floor)
    before = np.pad(level, ((RISE_FRAMES, 0), (0, 0)))[:-RISE_FRAMES]
    return np.maximum(level - before, 0).sum(axis=1, dtype=np.float64)
