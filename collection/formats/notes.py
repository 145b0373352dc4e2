"""A melody, and the bytes that it is stored as."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import FormatError

TICKS_PER_SECOND = 10_000
CLICK_SECONDS = 0.05

_TICKS = np.dtype("<u4")
_RHYTHM_ONLY = b"QBT\x00"
_PITCHED = b"QBT\x01"
_HEADER_BYTES = 4


@dataclass(frozen=True, eq=False, slots=True)
class Notes:
    """One note at a time: seconds from the first note, lengths in seconds, MIDI pitches.

    Ground truth from an .onset file has neither durations nor pitches.
    """

    onsets: NDArray[np.float64]
    durations: NDArray[np.float64] | None = None
    pitches: NDArray[np.int16] | None = None

    @classmethod
    def of(
        cls, onsets: ArrayLike, durations: ArrayLike | None = None, pitches: ArrayLike | None = None
    ) -> Self:
        """Notes from any sequences, with times counted from any origin."""
        times = np.asarray(onsets, np.float64)
        return cls(
            times - times[:1],
            None if durations is None else np.asarray(durations, np.float64),
            None if pitches is None else np.asarray(pitches, np.int16),
        )

    def __len__(self) -> int:
        return len(self.onsets)

    @property
    def seconds(self) -> float:
        """The time from the first note's start to the last note's end."""
        ends = self.onsets if self.durations is None else self.onsets + self.durations
        return float(ends.max(initial=0))

    def as_roll(self) -> dict[str, list[float] | None]:
        """As the pages draw and play a melody. A note of unknown length is a click."""
        durations = np.full(len(self), CLICK_SECONDS) if self.durations is None else self.durations
        return {
            "onsets": self.onsets.round(3).tolist(),
            "durations": durations.round(3).tolist(),
            "pitches": None if self.pitches is None else self.pitches.tolist(),
        }

    def to_bytes(self) -> bytes:
        """A 4-byte header, then all onsets, all durations and all pitches.

        Times are little-endian uint32 counts of 0.1 ms, and a pitch is one byte.
        """
        if self.durations is None or self.pitches is None:
            return _RHYTHM_ONLY + _pack(self.onsets)
        times = np.concatenate((self.onsets, self.durations))
        return _PITCHED + _pack(times) + self.pitches.astype(np.uint8).tobytes()

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Self:
        header, size = bytes(data[:_HEADER_BYTES]), len(data) - _HEADER_BYTES
        if header == _PITCHED and size % 9 == 0:
            count = size // 9
            times = np.frombuffer(data, _TICKS, 2 * count, _HEADER_BYTES) / TICKS_PER_SECOND
            pitches = np.frombuffer(data, np.uint8, count, _HEADER_BYTES + 8 * count)
            return cls(times[:count], times[count:], pitches.astype(np.int16))
        if header == _RHYTHM_ONLY and size % 4 == 0:
            return cls(np.frombuffer(data, _TICKS, size // 4, _HEADER_BYTES) / TICKS_PER_SECOND)
        raise FormatError("The stored melody is damaged.")


class Part(NamedTuple):
    """One of a file's melodies, with a label by which a person can tell it from the others."""

    label: str
    notes: Notes
    chosen: bool = True


def _pack(seconds: NDArray[np.float64]) -> bytes:
    return np.rint(seconds * TICKS_PER_SECOND).astype(_TICKS).tobytes()
