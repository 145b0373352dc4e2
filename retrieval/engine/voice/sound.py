"""What pitch tracking and onset detection both do first with a recording's samples."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from ..errors import EngineError

Samples = NDArray[np.float32]

MIN_RATE = 4_000
MIN_SECONDS = 0.25
SILENT_PEAK = 3e-4  # -70 dB.


def audible(samples: ArrayLike, rate: int, wanted_rate: int) -> Samples:
    """The samples at `wanted_rate` and at one level, or an error if there is nothing to hear."""
    sound = np.asarray(samples, dtype=np.float32)
    if sound.ndim != 1 or not np.isfinite(sound).all():
        raise EngineError("samples must be a flat list of finite numbers: one channel.")
    if rate < MIN_RATE:
        raise EngineError(f"rate must be at least {MIN_RATE:,} samples a second, not {rate}.")
    if len(sound) < MIN_SECONDS * rate:
        raise EngineError("The recording is too short. Record for a few seconds.")
    sound = sound - sound.mean()
    peak = np.abs(sound).max()
    if peak < SILENT_PEAK:
        raise EngineError("The recording is silent. Check that the microphone is on.")
    return resample(sound * (0.5 / peak), rate, wanted_rate)


def resample(sound: Samples, rate: int, wanted_rate: int) -> Samples:
    if rate == wanted_rate:
        return sound
    from scipy.signal import resample_poly

    return resample_poly(sound, wanted_rate, rate)


def spectrogram(sound: Samples, window: int, hop: int) -> Samples:
    """Magnitudes, shape (frames, window // 2 + 1). Frame `i` starts at sample `i * hop`."""
    frames = sliding_window_view(sound, window)[::hop]
    return np.abs(np.fft.rfft(frames * np.hanning(window).astype(np.float32)))
