"""From sound to pitch, with SwiftF0 (Nieradzik, https://github.com/lars76/swift-f0)."""

import os
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import EngineError
from .hum import MIN_VOICED_SECONDS, Hum
from .sound import Samples, audible, resample, spectrogram

RATE = 16_000  # The model's own.
MODEL_HOP = 256
VOICED_CONFIDENCE = 0.5
LOWEST_WHISTLE = 700  # Hertz.


def track_pitch(samples: ArrayLike, rate: int) -> Hum:
    """The pitch of a mono recording of singing, humming or whistling.

    Raises `EngineError` if the recording is silent or holds only noise.
    """
    sound = audible(samples, rate, RATE)
    # Whistles go above the model's range, so it hears them at half speed, an octave lower.
    slowed = 2 if _is_whistled(sound) else 1
    heard = load_tracker().detect(resample(sound, RATE, RATE * slowed), RATE)
    pitch = 69 + 12 * np.log2(heard.pitch_hz * slowed / 440)
    voiced = heard.confidence >= VOICED_CONFIDENCE
    hop = MODEL_HOP / RATE / slowed
    if voiced.sum() * hop < MIN_VOICED_SECONDS:
        raise EngineError("No singing was heard, only noise. Sing closer to the microphone.")
    return Hum(np.where(voiced, pitch, 0), hop)


def _is_whistled(sound: Samples) -> bool:
    """Whether the louder frames are mostly a single high tone, which a voice never is."""
    window = 512
    power = spectrogram(sound, window, window) ** 2
    power[:, : 100 * window // RATE] = 0  # Breath on the microphone.
    total, peak = power.sum(axis=1), power.argmax(axis=1)
    near_peak = np.abs(np.arange(power.shape[1]) - peak[:, None]) <= 3
    pure = (power * near_peak).sum(axis=1) > 0.6 * total
    high = peak * RATE / window >= LOWEST_WHISTLE
    loud = total >= min(total.mean(), total.max())  # The mean of equal values can round upward.
    return bool((pure & high)[loud].mean() > 0.6)


@cache
def load_tracker() -> Any:
    """The model, which is otherwise loaded for the first recording."""
    # Left alone, ONNX Runtime starts a thread that reports usage to Microsoft.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    from swift_f0 import SwiftF0

    # With one thread the model has no thread pool, so it survives a fork. Threads may share it.
    return SwiftF0(threads=1, spin=False)
