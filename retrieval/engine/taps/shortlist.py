"""Which references are worth aligning, when only the best few songs are wanted."""

import math

import numpy as np
from numpy.typing import NDArray

from ..arrayfile import Arrays
from .query import PreparedTaps
from .screen import NEVER, Bytes, screen

References = NDArray[np.int64]

SCREENED_TAPS = 32
# How far behind the screen's best to look. Among more melodies, that best is more often a fluke.
MARGIN_PER_DOUBLING = 6
SLOPPINESS = 1.5  # The worse the best fits, the less the screen can be trusted.
FEWEST_KEPT, KEPT_SHARE = 30, 0.012

# A large catalogue is first thinned on the opening taps alone.
LARGE = 5000
OPENING_TAPS, OPENING_SHARE = 14, 0.2


def shortlist(
    taps: PreparedTaps, layout: Arrays, references: References, wanted: int
) -> References:
    """At least `wanted` of the references, in their order."""
    if len(references) <= wanted:
        return references
    # The screen is deaf to heights, which can lift a song from further down.
    room = 2 if taps.trust else 1
    margin = room * int(MARGIN_PER_DOUBLING * math.log2(max(len(references) / 24, 2)))
    most = room * max(FEWEST_KEPT + int(KEPT_SHARE * len(references)), wanted)
    if len(references) > LARGE and len(taps) > OPENING_TAPS:
        costs = rough_costs(taps, layout, references, OPENING_TAPS)
        references = references[_least(costs, max(int(OPENING_SHARE * len(costs)), most, LARGE))]
    costs = rough_costs(taps, layout, references)
    close = np.count_nonzero(costs <= min(int(SLOPPINESS * int(costs.min())) + margin, NEVER))
    return references[_least(costs, min(max(int(close), wanted), most))]


def rough_costs(
    taps: PreparedTaps, layout: Arrays, references: References, count: int = SCREENED_TAPS
) -> Bytes:
    opening = np.ascontiguousarray(taps.coarse[:, :count])
    return screen(opening, layout["coarse"], layout["bounds"], references)


def _least(costs: Bytes, count: int) -> NDArray[np.int64]:
    """The positions of the `count` least costs, ascending."""
    return np.sort(costs.argsort(kind="stable")[:count])
