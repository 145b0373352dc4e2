"""MIREX's .pv files: a sung pitch track, one MIDI pitch for each frame and 0 where unvoiced."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .errors import FormatError
from .numbers import read_numbers

HOP_SECONDS = 0.032


def read_pitch(path: Path | str) -> NDArray[np.float64]:
    pitch = np.nan_to_num(read_numbers(path))
    outside = pitch[(pitch < 0) | (pitch > 127)]
    if len(outside):
        raise FormatError(f"{outside[0]:g} is not a MIDI pitch (0 to 127). Is the file in hertz?")
    return pitch
