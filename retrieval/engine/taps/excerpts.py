"""Research corpora hold whole queries from each song's start. Real searches are not so kind."""

import numpy as np

from ..melody import Taps

WHOLE, OPENING = 0.35, 0.25  # The rest start later.
SHORTEST, LONGEST_OPENING = 8, 20


def random_excerpt(taps: Taps, random: np.random.Generator) -> Taps:
    """All the taps, their opening, or all from a later tap, most likely one after a pause."""
    kind = random.random()
    if kind < WHOLE or len(taps) < SHORTEST + 4:
        return taps
    if kind < WHOLE + OPENING:
        return taps[: random.integers(SHORTEST, min(len(taps), LONGEST_OPENING) + 1)]
    pauses = np.diff(taps.onsets)[: len(taps) - SHORTEST] + 0.01
    return taps[1 + random.choice(len(pauses), p=pauses / pauses.sum()) :]
