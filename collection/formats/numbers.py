"""Text files that are just a run of numbers."""

import math
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .errors import FormatError
from .files import decode, read_bytes


def read_numbers(path: Path | str) -> NDArray[np.float64]:
    return parse_numbers(read_bytes(path))


def parse_numbers(data: bytes) -> NDArray[np.float64]:
    """Numbers separated by white space, semicolons or commas. `nan` stands for a missing one."""
    text = decode(data).strip()
    words = [word for word in re.split(r",?[\s;]+", text.rstrip(",")) if word]
    # Where nothing else separates the numbers a comma does; otherwise it is a decimal mark.
    if len(words) == 1:
        words = words[0].split(",")
    return np.array([parse_number(word) for word in words], np.float64)


def parse_number(word: str) -> float:
    """A number with a decimal point or a decimal comma."""
    try:
        number = float(word.replace(",", "."))
    except ValueError:
        number = math.inf
    if math.isinf(number):
        raise FormatError(f"“{word[:30]}” is not a number.")
    return number
