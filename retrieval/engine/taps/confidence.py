"""The chance that the first song is the right one, when the right one may not be there at all."""

import math

import numpy as np

from ..melody import Floats
from ..ranking import softmax
from .features import Table

CONFIDENCE_FEATURES = ("constant", "fit", "fit_per_tap", "lead", "log_lead", "taps", "songs")
SURE_AT = 0.8
MOST_LEAD = 15.0
FEWEST_TAPS = 6  # Fewer fit too many songs, in the catalogue or out of it, to be sure of one.


def confidence_features(costs: Floats, taps: int, songs: float) -> Floats:
    """From the songs' costs in ascending order. A cost of 0 fits as well as an unknown song."""
    share = softmax(costs)[0]
    lead = min(math.log(share / max(1 - share, 1e-12)), MOST_LEAD)
    fit = -costs[0]
    return np.array(
        [
            1,
            math.asinh(fit / 5),
            min(max(fit / taps, -2), 2),
            lead / 5,
            math.asinh(lead),
            math.log(min(taps, 60) / 25),
            math.log(min(max(songs, 10), 5000) / 100),
        ]
    )


def probabilities(weights: Table, costs: Floats, taps: int, songs: int) -> Floats:
    """Each song's chance of being the one that was meant."""
    log_odds = float(weights @ confidence_features(costs, taps, songs))
    first = (1 + math.tanh(log_odds / 2)) / 2 * min(taps / FEWEST_TAPS, 1) ** 2
    shares = softmax(costs)
    return shares * min(first / shares[0], 1)
