"""A sung, hummed or whistled query, as a pitch track."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import EngineError
from ..melody import Floats, Melody

MAX_SECONDS = 600
MIN_HOP, MAX_HOP = 0.001, 0.25
MAX_PITCH = 128
MIN_VOICED_SECONDS = 0.5
FRAME = 0.032  # Seconds a frame, once a track is resampled for matching.


class Hum:
    """A pitch track.

    Parameters
    ----------
    pitch : shape (frames,)
        MIDI note numbers, with fractions. 0 or NaN marks a frame with no pitch.
    hop
        Seconds from one frame to the next.
    """

    __slots__ = ("hop", "pitch")

    def __init__(self, pitch: ArrayLike, hop: float = FRAME) -> None:
        try:
            track = np.asarray(pitch, dtype=np.float64)
        except (TypeError, ValueError, OverflowError) as error:
            raise EngineError("pitch must be a list of numbers.") from error
        if track.ndim != 1:
            raise EngineError("pitch must be a flat list of numbers.")
        if not MIN_HOP <= hop <= MAX_HOP:
            raise EngineError(f"hop must be between {MIN_HOP} and {MAX_HOP} seconds, not {hop:g}.")
        if len(track) * hop > MAX_SECONDS:
            raise EngineError(f"pitch is longer than the limit of {MAX_SECONDS} seconds.")
        if ((track < 0) | (track > MAX_PITCH)).any():
            raise EngineError(
                f"pitch must hold MIDI note numbers up to {MAX_PITCH}, not hertz, "
                "and 0 where there is no pitch."
            )
        self.pitch: Floats = np.nan_to_num(track)
        self.hop = float(hop)

    @property
    def seconds(self) -> float:
        return len(self.pitch) * self.hop

    def frames(self, period: float = FRAME) -> Floats:
        """The pitch every `period` seconds, and 0 where any part of the frame has none."""
        count = round(self.seconds / period)
        if not count:
            return np.zeros(0)
        starts = np.floor(np.arange(count) * period / self.hop + 1e-6).astype(np.int64)
        lowest = np.minimum.reduceat(self.pitch, starts)
        highest = np.maximum.reduceat(self.pitch, starts)
        # Across a leap, the midpoint is a pitch that nobody sang.
        return np.where(highest - lowest < 2, (lowest + highest) / 2, lowest) * (lowest > 0)

    def __len__(self) -> int:
        return len(self.pitch)

    def __repr__(self) -> str:
        return f"<Hum of {self.seconds:.1f} s>"


def hum_of(melody: Melody) -> Hum:
    """The pitch track of a flawless singer, who leaves one silent frame before each note.

    It stops short of `MAX_SECONDS`.
    """
    if melody.pitches is None or melody.durations is None or not len(melody):
        raise EngineError("Only a melody with pitches and durations can be hummed.")
    onsets = melody.onsets - melody.onsets[0]
    times = np.arange(0, np.clip(onsets[-1] + melody.durations[-1], FRAME, MAX_SECONDS - 1), FRAME)
    note = np.searchsorted(onsets, times, side="right") - 1
    sounding = (times < (onsets + melody.durations)[note]) & (np.diff(note, append=note[-1]) == 0)
    return Hum(melody.pitches[note] * sounding)


def voiced_runs(pitch: Floats) -> NDArray[np.int64]:
    """The first frame of each unbroken sound, and the frame after its last. Shape (runs, 2)."""
    return np.flatnonzero(np.diff(pitch > 0, prepend=False, append=False)).reshape(-1, 2)


def steadiness(pitch: Floats) -> Floats:
    """For each frame: 1 where the pitch is level, and near 0 in a fast glide."""
    return 1 / (1 + (np.gradient(pitch) / 0.5) ** 2)
