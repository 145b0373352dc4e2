"""One query against one block of references: the step that searching and fitting share."""

import numpy as np
from numpy.typing import NDArray

from ..arrayfile import Arrays
from .features import Table, note_block, weigh_edges, weigh_notes, weigh_taps
from .kernel import align_block
from .model import TapModel
from .paths import height_costs, path_features
from .query import NO_HEIGHTS, PreparedTaps


def tap_terms(model: TapModel, taps: PreparedTaps) -> Table:
    return weigh_taps(model.taps, taps.block.spans, taps.block.features, len(taps))


class Alignment:
    """
    Attributes
    ----------
    costs : shape (references,)
        Minus the log of how much likelier each reference makes the taps than an unknown song does.
    paths : shape (references, taps)
        The event that each tap stands for, or UNMATCHED.
    features : shape (references, path features)
    """

    def __init__(
        self,
        model: TapModel,
        taps: PreparedTaps,
        terms: Table,
        layout: Arrays,
        references: NDArray[np.int64],
    ) -> None:
        self._model, self._taps, self._tap_terms = model, taps, terms
        self.block = note_block(layout["events"], layout["bounds"], references)
        self.note_terms = weigh_notes(model.notes, self.block.spans, self.block.features)
        self._edge_terms = weigh_edges(model.edges, self.block.edges)
        self.costs, self.paths, self.features = self._align(NO_HEIGHTS)
        if taps.trust:
            # Heights find the passage where rhythm cannot, but must not spoil a path if they lie.
            costs, paths, features = self._align(taps.heights)
            better = costs < self.costs
            self.costs[better], self.paths[better] = costs[better], paths[better]
            self.features[better] = features[better]

    def _align(self, guide: Table) -> tuple[Table, NDArray[np.int32], Table]:
        taps, (starts, spans, rises, _, _) = self._taps, self.block
        costs, paths = align_block(
            self._tap_terms, self.note_terms, self._edge_terms, starts, guide, rises
        )
        features = path_features(paths, starts, taps.block.spans, spans)
        costs += (features * self._model.path).sum(axis=1)
        if taps.trust:
            costs += height_costs(paths, starts, taps.heights, rises, taps.trust)
        return costs, paths, features
