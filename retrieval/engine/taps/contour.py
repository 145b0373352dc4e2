"""The contour strings of Kaneshiro et al., "QBT-Extended", ISMIR 2013, section 4.

Rhythm and melody each become a string of up, down and same, and songs are ranked by edit distance.
The paper compares whole strings, which suits ground truth that covers just the tapped excerpt. For
whole songs, the "opening" matchers compare as many of a song's first notes as the query has taps.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from ..catalogue import Catalogue
from ..melody import Floats, Taps
from ..ranking import Ranking

SAMENESS = 0.2


def rhythm_contour(onsets: Floats) -> str:
    """How each interval compares with the one before, relative to the mean interval."""
    intervals = np.diff(onsets)
    return _spell(np.diff(intervals), intervals.mean()) if len(intervals) else ""


def melody_contour(heights: Floats) -> str:
    """How each height or pitch compares with the one before, relative to the largest step."""
    steps = np.diff(heights[np.isfinite(heights)])
    return _spell(steps, np.abs(steps).max(initial=0))


def _spell(changes: Floats, scale: float) -> str:
    threshold = SAMENESS * scale
    return "".join(np.where(changes > threshold, "U", np.where(changes < -threshold, "D", "S")))


class ContourMatcher:
    name: str
    version = "1"
    query_type = Taps
    rhythm = melody = opening = False

    def match(
        self, catalogue: Catalogue, query: Taps, *, limit: int | None = None, crowd: bool = True
    ) -> Ranking:
        references = np.flatnonzero(~catalogue.crowd)
        notes = len(query) if self.opening else int(np.diff(catalogue.offsets).max(initial=0))
        contours = []
        if self.rhythm:
            contours.append((rhythm_contour(query.onsets), rhythm_contour, "onsets"))
        if self.melody and query.heights is not None:
            contours.append((melody_contour(query.heights), melody_contour, "pitches"))
        distances = [
            cdist([tapped], _strings(catalogue, spell, field, notes), scorer=Levenshtein.distance)
            for tapped, spell, field in contours
            if tapped
        ]
        costs = np.mean(distances, axis=0)[0] if distances else np.full(len(references), np.inf)
        return Ranking(
            catalogue,
            costs,
            references=references,
            passage=lambda reference: catalogue.span(reference, 0, notes - 1),
        )

    def warm_up(self, catalogue: Catalogue) -> None:
        """RapidFuzz is compiled already."""


@lru_cache(maxsize=8)
def _strings(
    catalogue: Catalogue, spell: Callable[[Floats], str], field: str, notes: int
) -> list[str]:
    return [
        spell(getattr(catalogue.melody(r), field)[:notes]) for r in np.flatnonzero(~catalogue.crowd)
    ]


class RhythmContour(ContourMatcher):
    name = "contour-rhythm"
    rhythm = True


class MelodyContour(ContourMatcher):
    name = "contour-melody"
    melody = True


class BothContours(ContourMatcher):
    name = "contour-both"
    rhythm = melody = True


class RhythmOpening(RhythmContour):
    name = "contour-rhythm-opening"
    opening = True


class MelodyOpening(MelodyContour):
    name = "contour-melody-opening"
    opening = True


class BothOpenings(BothContours):
    name = "contour-both-opening"
    opening = True
