"""MIREX's .onset files, and the side files that QBT-Extended keeps beside them.

Each is one line of numbers separated by spaces. Times are milliseconds from the first tap;
a missing release or position is written as `nan`, so that the files pair up by index.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .errors import FormatError
from .files import read_bytes
from .numbers import parse_numbers, read_numbers

RELEASES_SUFFIX = ".off_onset"
X_SUFFIX = ".x_onset"
Y_SUFFIX = ".y_onset"

Values = Sequence[float | None] | NDArray[np.float64]


class Taps(NamedTuple):
    """Seconds from the first tap. What has no side file is None, and a missing value is NaN."""

    onsets: NDArray[np.float64]
    releases: NDArray[np.float64] | None = None
    x: NDArray[np.float64] | None = None
    y: NDArray[np.float64] | None = None


def parse_times(data: bytes) -> NDArray[np.float64]:
    """The content of an .onset file, as seconds from the first tap."""
    milliseconds = _checked(parse_numbers(data))
    return (milliseconds - milliseconds[:1]) / 1000


def read_times(path: Path | str) -> NDArray[np.float64]:
    """An .onset file, as seconds from the first tap."""
    return parse_times(read_bytes(path))


def read_taps(path: Path | str) -> Taps:
    """An .onset file with whichever side files lie beside it."""
    path = Path(path)
    milliseconds = _checked(read_numbers(path))
    origin = milliseconds[0] if len(milliseconds) else 0.0
    releases, x, y = (
        read_side_file(side, len(milliseconds)) if side.exists() else None
        for side in map(path.with_suffix, (RELEASES_SUFFIX, X_SUFFIX, Y_SUFFIX))
    )
    if releases is not None:
        releases = (releases - origin) / 1000
    return Taps((milliseconds - origin) / 1000, releases, x, y)


def read_side_file(path: Path, taps: int) -> NDArray[np.float64] | None:
    """The values as written, one for each tap, or None if the file gives none."""
    values = read_numbers(path)
    if np.isnan(values).all():
        return None
    if len(values) != taps:
        raise FormatError(f"{path.name} has {len(values)} values for {taps} taps.")
    return values


def format_taps(
    onsets: Values, releases: Values | None = None, x: Values | None = None, y: Values | None = None
) -> dict[str, str]:
    """The text of each file, by suffix. Times are given in seconds, from any origin."""
    origin = (onsets[0] or 0.0) if len(onsets) else 0.0
    texts = {".onset": _line(onsets, origin, scale=1000)}
    if releases is not None:
        texts[RELEASES_SUFFIX] = _line(releases, origin, scale=1000)
    if x is not None:
        texts[X_SUFFIX] = _line(x)
    if y is not None:
        texts[Y_SUFFIX] = _line(y)
    return texts


def _line(values: Values, origin: float = 0.0, scale: float = 1.0) -> str:
    words = ["nan" if value is None else f"{(value - origin) * scale:.3f}" for value in values]
    return " ".join(words) + "\n"


def _checked(milliseconds: NDArray[np.float64]) -> NDArray[np.float64]:
    if np.isnan(milliseconds).any():
        raise FormatError(f"Time {np.isnan(milliseconds).argmax() + 1} is not a number.")
    backwards = np.flatnonzero(milliseconds[1:] < milliseconds[:-1])
    if len(backwards):
        before, after = milliseconds[backwards[0] : backwards[0] + 2]
        raise FormatError(f"The times run backwards, from {before:g} to {after:g}.")
    # Nobody keeps up 100 taps a second.
    if len(milliseconds) > 2 and 0 < np.ptp(milliseconds) < 10 * (len(milliseconds) - 1):
        raise FormatError("The times look like seconds, but an .onset file holds milliseconds.")
    return milliseconds
