"""Playing a melody that has no recording: a soft electric piano, or clicks if it has no pitches."""

import io
import wave
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .notes import Notes

# Enough for the tones' overtones, at 22 kB a second.
RATE = 11_025
MAX_SECONDS = 300
ATTACK_SECONDS = 0.004
RELEASE_SECONDS = 0.09
LONGEST_TONE_SECONDS = 4.0
# Phones and Bluetooth speakers swallow the start of a sound while they wake.
LEAD_IN_SECONDS = 0.15
PEAK = 0.8

# Each partial's multiple of the fundamental, its level, and the seconds in which it falls to 1/e.
PIANO = ((1, 1.0, 0.9), (2, 0.45, 0.5), (3, 0.2, 0.3), (4, 0.12, 0.16), (6, 0.04, 0.06))
WOOD_BLOCK = ((1, 1.0, 0.018), (2.7, 0.4, 0.008))
WOOD_BLOCK_PITCH = 84


def to_wav(notes: Notes) -> bytes:
    """A mono 16-bit WAV file of the melody's first five minutes."""
    output = io.BytesIO()
    with wave.open(output, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((render(notes) * 32767).astype(np.int16).tobytes())
    return output.getvalue()


def render(notes: Notes) -> NDArray[np.float32]:
    """Samples between -1 and 1. The first note sounds after `LEAD_IN_SECONDS`."""
    seconds = LEAD_IN_SECONDS + min(notes.seconds, MAX_SECONDS) + 2 * RELEASE_SECONDS
    samples = np.zeros(round(seconds * RATE), np.float32)
    for index in np.flatnonzero(notes.onsets < MAX_SECONDS):
        if notes.pitches is None or notes.durations is None:
            sound = _released(_tone(WOOD_BLOCK_PITCH, WOOD_BLOCK), 0.05)
        else:
            sound = _released(_tone(int(notes.pitches[index]), PIANO), notes.durations[index])
        start = round((LEAD_IN_SECONDS + notes.onsets[index]) * RATE)
        span = samples[start : start + len(sound)]
        span += sound[: len(span)]
    loudest = np.abs(samples).max()
    return samples * (PEAK / loudest) if loudest else samples


@lru_cache(maxsize=64)
def _tone(pitch: int, partials: tuple[tuple[float, float, float], ...]) -> NDArray[np.float32]:
    time = np.arange(round(LONGEST_TONE_SECONDS * RATE)) / RATE
    hertz = 440 * 2 ** ((pitch - 69) / 12)
    while hertz >= RATE / 2:
        hertz /= 2
    tone = np.zeros_like(time)
    for multiple, level, decay in partials:
        if hertz * multiple < RATE / 2:
            tone += level * np.exp(-time / decay) * np.sin(2 * np.pi * hertz * multiple * time)
    tone *= np.minimum(time / ATTACK_SECONDS, 1)
    return tone.astype(np.float32)


def _released(tone: NDArray[np.float32], held_seconds: float) -> NDArray[np.float32]:
    """The tone, fading just before it is let go, so that a repeated note is heard as two."""
    sound = tone[: round(max(held_seconds, RELEASE_SECONDS) * RATE)].copy()
    fade = np.linspace(1, 0, min(round(RELEASE_SECONDS * RATE), len(sound) // 2))
    sound[-len(fade) :] *= fade
    return sound
