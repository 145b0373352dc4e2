"""Both passes: the references that could be the hum, and the mistakes that each implies."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..catalogue import Catalogue
from ..melody import Floats
from .follow import COSTS, Path, follow
from .layout import score_of
from .mistakes import measure
from .scan import Starts
from .singing import Singing

FEWEST, MOST = 8, 60
WITHIN = 1.3  # Between those sizes, the list takes references within this ratio of the best cost.


class Shortlist(NamedTuple):
    """`mistakes` has a row for each of `references`."""

    references: NDArray[np.int64]
    mistakes: Floats


def shortlist(catalogue: Catalogue, singing: Singing, starts: Starts) -> Shortlist:
    costs = starts.costs
    close = np.count_nonzero(costs <= WITHIN * costs.min())
    size = min(max(close, FEWEST), MOST, np.count_nonzero(np.isfinite(costs)))
    references = np.sort(np.argpartition(costs, size - 1)[:size])
    mistakes = [
        measure(singing, score_of(catalogue, r), path_of(catalogue, singing, starts, r), costs[r])
        for r in references
    ]
    return Shortlist(references, np.array(mistakes))


def path_of(catalogue: Catalogue, singing: Singing, starts: Starts, reference: int) -> Path:
    score = score_of(catalogue, reference)
    note = int(np.searchsorted(score.steps, starts.steps[reference], side="right")) - 1
    return follow(singing, score, note, starts.keys[reference], COSTS)
