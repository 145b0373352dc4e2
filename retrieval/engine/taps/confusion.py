"""Pairs of songs that rhythm alone can hardly tell apart."""

from typing import NamedTuple

import numpy as np

from ..catalogue import Catalogue
from ..matchers import get_matcher
from ..melody import Taps

OPENING_NOTES = 16
FEWEST_NOTES = 6
RIVALS = 4
MOST_MARGIN = 3.0  # About the difference in cost that one careless tap makes.


class Pair(NamedTuple):
    """When `song`'s opening is tapped exactly, `rival` costs only `margin` more."""

    song: int
    rival: int
    margin: float


def confusable_pairs(catalogue: Catalogue, limit: int = 10) -> list[Pair]:
    """The most easily confused pairs, worst first. It runs one search for each melody."""
    matcher = get_matcher()
    pairs = []
    for reference in np.flatnonzero(~catalogue.crowd).tolist():
        song = int(catalogue.songs[catalogue.song_index[reference]])
        opening = Taps(catalogue.melody(reference).onsets[:OPENING_NOTES])
        if len(opening) < FEWEST_NOTES:
            continue
        ranking = matcher.match(catalogue, opening, limit=RIVALS + 1, crowd=False)
        own = ranking.songs == song
        if not own.any():
            continue
        margins = ranking.costs - ranking.costs[own]
        close = np.flatnonzero(~own & (margins < MOST_MARGIN))[:RIVALS]
        pairs += [Pair(song, int(ranking.songs[k]), float(margins[k])) for k in close]

    worst: dict[frozenset[int], Pair] = {}
    for pair in sorted(pairs, key=lambda pair: pair.margin):
        worst.setdefault(frozenset((pair.song, pair.rival)), pair)
    return list(worst.values())[:limit]
