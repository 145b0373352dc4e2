"""Synthetic recordings of a tune, as the bytes of WAV files."""

import io
import wave

import numpy as np

RATE = 16_000


def wav(samples, rate=RATE):
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, rate, 0, "NONE", ""))
        writer.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return file.getvalue()


def hummed(notes, seconds=8):
    """A buzzy tone, a fifth low."""
    time = np.arange(seconds * RATE) / RATE
    note = notes.onsets.searchsorted(time, side="right") - 1
    sounding = time < (notes.onsets + notes.durations)[note]
    phase = 2 * np.pi * np.cumsum(440 * 2 ** ((notes.pitches[note] - 7 - 69) / 12)) / RATE
    return wav(0.3 * sounding * sum(np.sin(k * phase) / k for k in range(1, 6)))


def knocked(notes, seconds=10):
    """Bursts of noise in a quiet room, after half a second."""
    time = np.arange(seconds * RATE) / RATE - 0.5
    since = time - notes.onsets[np.maximum(notes.onsets.searchsorted(time, side="right") - 1, 0)]
    loudness = 0.002 + 0.4 * (since >= 0) * np.exp(-np.abs(since) / 0.015)
    return wav(loudness * np.random.default_rng(0).normal(size=len(time)))
