"""The note matchers. They differ in how they score a reference, and share the rest."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..catalogue import Catalogue
from ..melody import Floats
from ..ranking import Ranking, softmax
from .align import best_costs, best_passage
from .index import GRAM, IGNORED_BITS, gram_keys, references_with
from .intervals import Spelling, spell
from .local import local_scores
from .query import Notes

SHORTLIST = 2000  # References that a search with a limit goes on to sort.

# "None of these" competes with the songs at a cost that is linear in a constant, the query's
# intervals, the semitones that it travels and the log of the catalogue's size.
ABSENT_WEIGHTS = (-2.11, 1.11, 0.205, -1.05)
LEAP = 7  # A wider interval counts as this many semitones.
SOFTENING = 1.63


class NoteMatcher(ABC):
    name: str
    version = "1"
    query_type = Notes

    def match(
        self, catalogue: Catalogue, query: Notes, *, limit: int | None = None, crowd: bool = True
    ) -> Ranking:
        costs = self.costs(catalogue, query)
        worst = np.inf
        if limit is not None and len(costs) > (kept := max(SHORTLIST, 20 * limit)):
            worst = np.partition(costs, kept)[kept]
        references = np.flatnonzero(costs <= worst)
        return Ranking(
            catalogue,
            costs[references],
            references=references,
            passage=partial(_passage, catalogue, query),
            calibrate=self.calibration(catalogue, query),
        )

    def warm_up(self, catalogue: Catalogue) -> None:
        self.match(catalogue, Notes(catalogue.pitches[:8])).top(1)

    @abstractmethod
    def costs(self, catalogue: Catalogue, query: Notes) -> NDArray[np.floating]:
        """A cost for every reference, infinite where it has nothing in common with the query."""

    def calibration(self, catalogue: Catalogue, query: Notes) -> Callable[[Floats], Floats] | None:
        return None


class NoteAligner(NoteMatcher):
    name = "notes"

    def costs(self, catalogue: Catalogue, query: Notes) -> NDArray[np.floating]:
        if len(query) < 2:
            return np.full(len(catalogue.keys), np.inf)
        index = catalogue.derived("notes")
        tenths = best_costs(
            query.intervals, index["intervals"], index["after_pause"], catalogue.offsets
        )
        return tenths / 10

    def calibration(self, catalogue: Catalogue, query: Notes) -> Callable[[Floats], Floats]:
        travel = np.minimum(np.abs(query.intervals), LEAP).sum()
        absent = np.dot(ABSENT_WEIGHTS, [1, len(query.intervals), travel, np.log1p(len(catalogue))])
        return lambda costs: softmax(np.append(costs, absent) / SOFTENING)[:-1]


class CommonGrams(NoteMatcher):
    """The number of distinct 5-grams in common, over the log of the melody's length."""

    def __init__(self, spelling: Spelling) -> None:
        self.name = f"ngram-{spelling}"
        self.spelling = spelling

    def costs(self, catalogue: Catalogue, query: Notes) -> NDArray[np.floating]:
        index = catalogue.derived("notes")
        ignored = IGNORED_BITS[self.spelling]
        common = np.zeros(len(catalogue.keys))
        for key in np.unique(gram_keys(query.intervals) >> ignored << ignored):
            # A reference that is listed repeatedly is still incremented once.
            common[references_with(index, key, self.spelling)] += 1
        lengths = np.maximum(np.diff(catalogue.offsets) - 1, GRAM)
        return _as_costs(common / np.log(lengths))


class LocalAlignment(NoteMatcher):
    def __init__(self, spelling: Spelling) -> None:
        self.name = f"local-{spelling}"
        self.spelling = spelling

    def costs(self, catalogue: Catalogue, query: Notes) -> NDArray[np.floating]:
        played = spell(query.intervals, self.spelling)
        written = spell(catalogue.derived("notes")["intervals"], self.spelling)
        return _as_costs(local_scores(played, written, catalogue.offsets))


def _as_costs(scores: NDArray) -> Floats:
    return np.where(scores > 0, -scores, np.inf)


def _passage(catalogue: Catalogue, query: Notes, reference: int) -> tuple[float, float]:
    index = catalogue.derived("notes")
    notes = slice(*catalogue.offsets[reference : reference + 2])
    first, last = best_passage(
        query.intervals, index["intervals"][notes], index["after_pause"][notes]
    )
    return catalogue.span(reference, first, last)


ngram_contour = partial(CommonGrams, Spelling.CONTOUR)
ngram_mod12 = partial(CommonGrams, Spelling.MODULO_12)
ngram_exact = partial(CommonGrams, Spelling.EXACT)
local_contour = partial(LocalAlignment, Spelling.CONTOUR)
local_mod12 = partial(LocalAlignment, Spelling.MODULO_12)
local_exact = partial(LocalAlignment, Spelling.EXACT)
