"""Which references are worth aligning, when only the best few songs are wanted."""

import numpy as np
from numpy.typing import NDArray

from ..arrayfile import Arrays
from .query import PreparedTaps
from .screen import NEVER, Bytes, screen

References = NDArray[np.int64]

SCREENED_TAPS = 32
MARGIN = 40  # In the screen's units, behind its best.
FEWEST_KEPT, KEPT_SHARE = 24, 0.005

# A large catalogue is first thinned on the opening taps alone.
LARGE = 5000
OPENING_TAPS, OPENING_SHARE = 12, 0.15


def shortlist(
    taps: PreparedTaps, layout: Arrays, references: References, wanted: int
) -> References:
    """At least `wanted` of the references, in their order."""
    if len(references) <= wanted:
        return references
    # The screen is deaf to heights, which can lift a song from further down.
    room = 2 if taps.trust else 1
    most = room * max(FEWEST_KEPT + int(KEPT_SHARE * len(references)), wanted)
    if len(references) > LARGE and len(taps) > OPENING_TAPS:
        costs = rough_costs(taps, layout, references, OPENING_TAPS)
        references = references[_least(costs, max(int(OPENING_SHARE * len(costs)), most, LARGE))]
    costs = rough_costs(taps, layout, references)
    close = np.count_nonzero(costs <= min(int(costs.min()) + room * MARGIN, NEVER))
    return references[_least(costs, min(max(int(close), wanted), most))]


def rough_costs(
    taps: PreparedTaps, layout: Arrays, references: References, count: int = SCREENED_TAPS
) -> Bytes:
    opening = np.ascontiguousarray(taps.coarse[:, :count])
    return screen(opening, layout["coarse"], layout["bounds"], references)


def _least(costs: Bytes, count: int) -> NDArray[np.int64]:
    """The positions of the `count` least costs, ascending. Counting is quicker than sorting."""
    cut = np.uint8(np.searchsorted(np.cumsum(np.bincount(costs)[:NEVER]), count))
    chosen = costs < cut
    chosen[np.flatnonzero(costs == cut)[: count - np.count_nonzero(chosen)]] = True
    return np.flatnonzero(chosen)
