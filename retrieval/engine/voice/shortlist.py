"""Both passes: the references that could be the hum, and the mistakes that each implies."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..catalogue import Catalogue, Reference
from ..melody import Floats, Melody
from .follow import Costs, Path, follow
from .layout import score_of
from .mistakes import measure
from .scan import UNIT, Prices, contour_of, scan
from .singing import Singing

FEWEST, MOST = 8, 80
WITHIN = 1.3  # Between those sizes, the list takes references within this ratio of the best cost.
DECOY_NOTES = 500
PAST_END = 1.17  # Times the decoy's rate.


class Shortlist(NamedTuple):
    """`mistakes` has a row for each of `references`."""

    references: NDArray[np.int64]
    mistakes: Floats


class Search:
    """One hum against one catalogue. `costs` are the first pass's, one for each reference.

    The hum is first matched with a decoy, a random tune. That shows what it costs by chance,
    which differs much between singers. Whatever is sung past a melody's end is charged near
    that rate: with less, short melodies would match any hum, and with more, none.
    """

    def __init__(self, catalogue: Catalogue, singing: Singing) -> None:
        self._catalogue, self._singing = catalogue, singing
        contour, decoy = contour_of(singing), _decoy()
        by_chance = scan(decoy.derived("voice"), contour, Prices())
        score = score_of(decoy, 0)
        path = follow(singing, score, by_chance.steps[0], by_chance.keys[0], Costs())
        self.chance_mistakes = measure(singing, score, path, by_chance.costs[0])

        prices = Prices(past_end=round(PAST_END * UNIT * by_chance.costs[0] / len(contour)))
        self.costs, self._steps, self._keys = scan(catalogue.derived("voice"), contour, prices)
        self._follow_costs = Costs(past_end=PAST_END * path.cost / len(singing.pitch))
        self._paths: dict[int, Path] = {}

    def shortlist(self, among: NDArray[np.bool_] | bool = True) -> Shortlist:
        costs = np.where(among, self.costs, np.inf)
        close = int(np.count_nonzero(costs <= WITHIN * costs.min()))
        size = min(max(close, FEWEST), MOST, int(np.isfinite(costs).sum()))
        references = np.sort(np.argpartition(costs, size - 1)[:size])
        return Shortlist(references, np.array([self._mistakes(each) for each in references]))

    def path(self, reference: int) -> Path:
        if reference not in self._paths:
            score = score_of(self._catalogue, reference)
            step, key = self._steps[reference], self._keys[reference]
            self._paths[reference] = follow(self._singing, score, step, key, self._follow_costs)
        return self._paths[reference]

    def _mistakes(self, reference: int) -> Floats:
        score, path = score_of(self._catalogue, reference), self.path(reference)
        mistakes = measure(self._singing, score, path, self.costs[reference])
        # The passes' own costs, which come last, already include what is left over.
        left_over = 1 - path.frames[-1] / len(self._singing.pitch)
        mistakes[:-2] += left_over * self.chance_mistakes[:-2]
        return mistakes


@cache
def _decoy() -> Catalogue:
    random = np.random.RandomState(0)  # Unlike a Generator's, its numbers never change.
    lengths = random.choice([0.18, 0.35, 0.35, 0.35, 0.53, 0.7, 1.05], DECOY_NOTES)
    intervals = random.choice([0, 0, 1, 2, 2, 2, 3, 4, 5], DECOY_NOTES)
    walk = np.cumsum(intervals * random.choice([-1, 1], DECOY_NOTES))
    return Catalogue.build([Reference(0, Melody(np.cumsum(lengths), 55 + np.abs(walk % 32 - 16)))])
