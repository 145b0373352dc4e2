"""The contour strings of Kaneshiro et al., "QBT-Extended", ISMIR 2013, section 4.

Rhythm and melody each become a string of up, down and same, and songs are ranked by edit distance.
The paper compares whole strings, which suits ground truth that covers just the tapped excerpt. For
whole songs, the "opening" matchers compare as many of a song's first notes as the query has taps.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from ..catalogue import Catalogue
from ..errors import EngineError
from ..melody import Floats, Taps
from ..ranking import Ranking

SAMENESS = 0.2
UP, DOWN, SAME, END = b"UDS\n"
WHOLE = 2**31


def rhythm_contour(onsets: Floats) -> bytes:
    """How each interval compares with the one before, relative to the mean interval."""
    return _spell_query(onsets - onsets[:1], of_rhythm=True)


def melody_contour(heights: Floats) -> bytes:
    """How each height or pitch compares with the one before, relative to the largest step."""
    return _spell_query(np.where(np.abs(heights) < 1e30, heights, np.nan), of_rhythm=False)


def _spell_query(values: Floats, *, of_rhythm: bool) -> bytes:
    narrowed, offsets = values.astype(np.float32), np.array([0, len(values)])
    narrowed.flags.writeable = offsets.flags.writeable = False  # As a catalogue's arrays are.
    return _spell(narrowed, offsets, np.zeros(1, np.int64), WHOLE, of_rhythm).tobytes().rstrip()


@njit(cache=True, nogil=True, error_model="numpy")
def _spell(
    values: NDArray[np.float32], offsets: NDArray, references: NDArray, notes: int, of_rhythm: bool
) -> NDArray[np.uint8]:
    """A line of letters for each reference, from its first `notes` onsets or pitches."""
    letters, count = np.empty(len(values) + len(references), np.uint8), 0
    for r in references:
        known = [
            value for value in values[offsets[r] : offsets[r + 1]][:notes] if np.isfinite(value)
        ]
        changes = [known[k + 1] - known[k] for k in range(len(known) - 1)]
        scale = 0.0
        for change in changes:
            scale = scale + change / len(changes) if of_rhythm else max(scale, abs(change))
        for k in range(1 if of_rhythm else 0, len(changes)):
            change = (changes[k] - changes[k - 1] if of_rhythm else changes[k]) / scale
            letters[count] = UP if change > SAMENESS else DOWN if change < -SAMENESS else SAME
            count += 1
        letters[count] = END
        count += 1
    return letters[:count]


class ContourMatcher:
    name: str
    version = "1"
    query_type = Taps
    rhythm = melody = opening = False

    def match(
        self, catalogue: Catalogue, query: Taps, *, limit: int | None = None, crowd: bool = True
    ) -> Ranking:
        if not isinstance(query, Taps):
            raise EngineError(f"The {self.name} matcher takes Taps, not {type(query).__name__}.")
        references = np.flatnonzero(~catalogue.crowd)
        notes = len(query) if self.opening else WHOLE
        contours = []
        if self.rhythm:
            contours.append((rhythm_contour(query.onsets), catalogue.onsets, True))
        if self.melody and query.heights is not None:
            contours.append((melody_contour(query.heights), catalogue.pitches, False))
        distances = []
        for tapped, values, of_rhythm in contours:
            if tapped:
                written = _spell(values, catalogue.offsets, references, notes, of_rhythm).tobytes()
                distances.append(
                    cdist([tapped], written.splitlines(), scorer=Levenshtein.distance)[0]
                )
        return Ranking(
            catalogue,
            np.mean(distances, axis=0) if distances else np.full(len(references), np.inf),
            references=references,
            passage=lambda reference: catalogue.span(reference, 0, notes - 1),
        )

    def warm_up(self, catalogue: Catalogue) -> None:
        self.match(catalogue, Taps(range(4), range(4)))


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
