"""A matcher's answer: the songs in order, how sure that order is, and what matched."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .catalogue import Catalogue
from .errors import EngineError
from .melody import Floats


class Hit(NamedTuple):
    """A song, and the passage that matched in its ground-truth melody `key`."""

    song: int
    key: int
    cost: float
    probability: float
    start_s: float
    end_s: float


class Place(NamedTuple):
    """Where a song stands among `candidates` songs.

    `ties` other songs have the same cost, and `rank`, from 1, puts it behind them all.
    """

    rank: int
    ties: int
    candidates: int


class Ranking:
    """Songs by ascending cost. A song's cost is the least among its references.

    Parameters
    ----------
    costs : shape (references,)
        A cost for each of `references`, which by default are all of the catalogue's. A song with
        no finite cost is never a hit, and ties for last place.
    passage
        Gives a reference's matched start and end in seconds. It is called for hits alone, and
        never on a crowd take.
    calibrate
        Gives the chance that each song is the right one, from the songs' finite costs in ascending
        order. Without it, the chances are a softmax of the costs and no answer is confident.
    sure_at
        The least chance at which the first hit is `confident`.
    """

    def __init__(
        self,
        catalogue: Catalogue,
        costs: NDArray[np.floating],
        *,
        passage: Callable[[int], tuple[float, float]],
        references: NDArray[np.integer] | None = None,
        calibrate: Callable[[Floats], Floats] | None = None,
        sure_at: float = 0.8,
    ) -> None:
        matched = np.flatnonzero(np.isfinite(costs))
        order = matched[np.argsort(costs[matched], kind="stable")]
        self._references = order if references is None else references[order]
        self._owners = catalogue.song_index[self._references]
        best = np.arange(len(order))
        if len(catalogue.keys) > len(catalogue.songs):
            best = np.sort(np.unique(self._owners, return_index=True)[1])
        self.songs: NDArray[np.int64] = catalogue.songs[self._owners[best]]
        self.costs: Floats = costs[order[best]].astype(np.float64)
        self._best = best
        self._catalogue = catalogue
        self._passage = passage
        self._calibrate = calibrate
        self._sure_at = sure_at

    @cached_property
    def probabilities(self) -> Floats:
        """Beside `songs` and `costs`. What is short of 1 is the chance of none of them."""
        if not len(self.costs):
            return self.costs
        return (self._calibrate or softmax)(self.costs)

    @property
    def confident(self) -> bool:
        """Whether the first hit is very probably the song that was meant."""
        if self._calibrate is None or not len(self.costs):
            return False
        return bool(self.probabilities[0] >= self._sure_at)

    def top(self, limit: int = 10) -> list[Hit]:
        if limit < 0:
            raise EngineError("limit must not be negative.")
        return [self._hit(position) for position in range(min(limit, len(self.songs)))]

    def place_of(self, song: int) -> Place:
        candidates = len(self._catalogue)
        found = self.costs[self.songs == song]
        if len(found):
            ties = int((self.costs == found[0]).sum()) - 1
            return Place(int((self.costs <= found[0]).sum()), ties, candidates)
        if song not in self._catalogue.songs:
            raise EngineError(f"Song {song} is not in the catalogue.")
        return Place(candidates, candidates - len(self.songs) - 1, candidates)

    def _hit(self, position: int) -> Hit:
        reference = self._ground_truth(self._best[position])
        return Hit(
            int(self.songs[position]),
            int(self._catalogue.keys[reference]),
            float(self.costs[position]),
            float(self.probabilities[position]),
            *self._passage(reference),
        )

    def _ground_truth(self, position: int) -> int:
        """The best reference that is not a crowd take, or else the first, of the song here."""
        if not self._catalogue.crowd[self._references[position]]:
            return int(self._references[position])
        song_index = self._owners[position]
        own = self._references[self._owners == song_index]
        own = own[~self._catalogue.crowd[own]]
        return int(own[0] if len(own) else np.searchsorted(self._catalogue.song_index, song_index))


def softmax(costs: Floats) -> Floats:
    """Shares that sum to 1, for costs that are negative log-likelihoods."""
    weights = np.exp(costs.min() - costs)
    return weights / weights.sum()
