import numpy as np
from numpy.typing import ArrayLike

from ..errors import EngineError
from .intervals import intervals_between

MAX_NOTES = 200


class Notes:
    """A melody as MIDI note numbers. The intervals between them are rounded to semitones."""

    __slots__ = ("intervals", "pitches")

    def __init__(self, pitches: ArrayLike) -> None:
        try:
            self.pitches = np.asarray(pitches, dtype=np.float64)
        except (TypeError, ValueError, OverflowError) as error:
            raise EngineError("notes must be a list of numbers.") from error
        if self.pitches.ndim != 1 or not ((self.pitches >= 0) & (self.pitches <= 127)).all():
            raise EngineError("notes must be a flat list of MIDI note numbers, from 0 to 127.")
        if len(self) > MAX_NOTES:
            raise EngineError(f"notes has {len(self):,} values, and the most is {MAX_NOTES}.")
        self.intervals = intervals_between(self.pitches)

    def __len__(self) -> int:
        return len(self.pitches)

    def __repr__(self) -> str:
        return f"<{len(self)} notes>"
