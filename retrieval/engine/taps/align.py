"""The default matcher for taps: align them with each melody while tracking the tempo."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..catalogue import Catalogue
from ..errors import EngineError
from ..melody import Taps
from ..ranking import Ranking
from .alignment import Alignment, tap_terms
from .confidence import SURE_AT, probabilities
from .layout import distinct
from .model import TapModel
from .query import PreparedTaps
from .shortlist import References, shortlist
from .tables import UNMATCHED

ALGORITHM = 1
BLOCK_EVENTS = 1536  # A block's tables should stay in the processor's cache.
MOST_PATHS_KEPT = 1000  # Of more, few are shown, and those are aligned again.
CROWD_PRICE = 0.8  # A take is one person's memory, so the ground truth wins a close call.


class Aligner:
    """Ranks songs for `Taps`, under the shipped model of people's errors or under `model`."""

    name = "align"
    query_type = Taps

    def __init__(self, model: TapModel | None = None) -> None:
        self.model = model or TapModel.load()
        self.version = f"{ALGORITHM}-{self.model.digest}"

    def match(
        self, catalogue: Catalogue, query: Taps, *, limit: int | None = None, crowd: bool = True
    ) -> Ranking:
        if not isinstance(query, Taps):
            raise EngineError(f"The {self.name} matcher takes Taps, not {type(query).__name__}.")
        search = Search(self.model, catalogue, query)
        references = np.arange(len(catalogue.keys)) if crowd else np.flatnonzero(~catalogue.crowd)
        if len(search.taps) < 2:
            references = references[:0]
        elif limit is not None:
            references = search.narrow(references, max(limit, 2))
        return Ranking(
            catalogue,
            search.costs(references) + CROWD_PRICE * catalogue.crowd[references],
            references=references,
            passage=search.passage,
            calibrate=partial(
                probabilities, self.model.confidence, taps=len(search.taps), songs=len(catalogue)
            ),
            sure_at=SURE_AT,
        )

    def warm_up(self, catalogue: Catalogue) -> None:
        taps = Taps(np.arange(8) / 2, np.arange(8) % 2)
        self.match(catalogue, taps).top()
        Search(self.model, catalogue, taps).narrow(np.zeros(2, np.int64), 1)


class Search:
    """One query's way through one catalogue."""

    def __init__(self, model: TapModel, catalogue: Catalogue, query: Taps) -> None:
        self.taps = PreparedTaps(query)
        self._model, self._catalogue, self._layout = model, catalogue, catalogue.derived("taps")
        self._terms = tap_terms(model, self.taps) if len(self.taps) > 1 else np.empty(0, np.float32)
        self._paths: dict[int, NDArray[np.int32]] = {}

    def narrow(self, references: References, songs: int) -> References:
        """A shortlist that holds at least so many songs, however many references each has."""
        wanted = songs
        while True:
            kept = shortlist(self.taps, self._layout, references, wanted)
            found = len(set(self._catalogue.song_index[kept].tolist()))
            if found >= songs or len(kept) == len(references):
                return kept
            wanted = 2 * len(kept) * songs // found

    def costs(self, references: References) -> NDArray[np.float32]:
        costs = [np.empty(0, np.float32)]
        for block in self._blocks(references):
            alignment = Alignment(self._model, self.taps, self._terms, self._layout, block)
            costs.append(alignment.costs)
            if len(references) <= MOST_PATHS_KEPT:
                self._paths.update(zip(block.tolist(), alignment.paths, strict=True))
        return np.concatenate(costs)

    def notes(self, reference: int) -> NDArray[np.integer]:
        """For each of `taps.kept`, the reference's note that it stands for, or UNMATCHED."""
        if reference not in self._paths:
            self.costs(np.array([reference]))
        path, offsets, bounds = (
            self._paths[reference],
            self._catalogue.offsets,
            self._layout["bounds"],
        )
        first, stop = offsets[reference], offsets[reference + 1]
        if stop - first == bounds[reference + 1] - bounds[reference]:
            return path  # Each note is an event.
        return np.append(distinct(self._catalogue.onsets[first:stop]), UNMATCHED)[path]

    def passage(self, reference: int) -> tuple[float, float]:
        notes = self.notes(reference).tolist()
        return self._catalogue.span(reference, max(notes[0], 0), max(0, *notes))

    def _blocks(self, references: References) -> Iterator[References]:
        bounds = self._layout["bounds"]
        totals = np.cumsum(bounds[references + 1] - bounds[references])
        first = 0
        while first < len(references):
            stop = int(totals.searchsorted(totals[first] + BLOCK_EVENTS))
            yield references[first:stop]
            first = stop
