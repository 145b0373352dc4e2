"""A table of results as text, ready for a page or a file."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

NO_VALUE = "–"


class Table(NamedTuple):
    caption: str
    columns: list[str]
    rows: list[list[str]]
    note: str = ""


def percent(outcomes: NDArray[np.bool_]) -> str:
    """The share that are true."""
    return f"{100 * outcomes.mean():.1f}" if len(outcomes) else NO_VALUE


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"
