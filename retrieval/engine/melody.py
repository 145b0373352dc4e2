"""What is compared: a song's notes and a person's taps."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import EngineError

MAX_TAPS = 10_000
MAX_SECONDS = 1e12  # Beyond any clock, and far from overflow.

Floats = NDArray[np.float64]
Values = ArrayLike | Sequence[float | None]


class Melody:
    """Notes in order of time.

    Parameters
    ----------
    onsets : shape (n,)
        When each note starts, in seconds.
    pitches, durations : shape (n,), optional
        MIDI note numbers, and seconds. NaN or None marks a missing value.
    """

    __slots__ = ("durations", "onsets", "pitches")

    def __init__(
        self, onsets: Values, pitches: Values | None = None, durations: Values | None = None
    ) -> None:
        # `Catalogue.build` checks the times of all its melodies at once, which is far quicker.
        self.onsets = _numbers("onsets", onsets)
        self.pitches = _beside(self.onsets, "pitches", pitches)
        self.durations = _beside(self.onsets, "durations", durations)

    def __len__(self) -> int:
        return len(self.onsets)

    def __repr__(self) -> str:
        return f"<Melody of {len(self)} notes>"


class Taps:
    """A tapped query.

    Parameters
    ----------
    onsets : shape (n,)
        Press times in seconds, from any origin. They may repeat but not decrease.
    heights : shape (n,), optional
        Where each tap fell, in any unit; larger is higher.
    releases : shape (n,), optional
        When each press ended. Here and in `heights`, NaN or None marks a missing value.
    """

    __slots__ = ("heights", "onsets", "releases")

    def __init__(
        self, onsets: Values, heights: Values | None = None, releases: Values | None = None
    ) -> None:
        self.onsets = _numbers("onsets", onsets)
        self.heights = _beside(self.onsets, "heights", heights)
        self.releases = _beside(self.onsets, "releases", releases)
        if len(self) > MAX_TAPS:
            raise EngineError(f"onsets has {len(self):,} taps, and the most is {MAX_TAPS:,}.")
        if not (np.abs(self.onsets) < MAX_SECONDS).all():
            raise EngineError("onsets must be finite times in seconds.")
        if (np.diff(self.onsets) < 0).any():
            raise EngineError("onsets must not decrease: give times, not the gaps between them.")

    def __len__(self) -> int:
        return len(self.onsets)

    def __getitem__(self, which: slice | NDArray) -> "Taps":
        heights, releases = (
            None if values is None else values[which] for values in (self.heights, self.releases)
        )
        return Taps(self.onsets[which], heights, releases)

    def __repr__(self) -> str:
        return f"<{len(self)} taps>"


def _numbers(name: str, values: Values) -> Floats:
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise EngineError(f"{name} must be a list of numbers.") from error
    if array.ndim != 1:
        raise EngineError(f"{name} must be a flat list of numbers.")
    return array


def _beside(onsets: Floats, name: str, values: Values | None) -> Floats | None:
    if values is None:
        return None
    array = _numbers(name, values)
    if len(array) != len(onsets):
        raise EngineError(f"{name} has {len(array)} values, but onsets has {len(onsets)}.")
    return array
