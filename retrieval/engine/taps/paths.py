"""What only a whole path can tell: its tempo, its habits, and how well the heights follow it."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .features import Table
from .tables import PAD, UNMATCHED

Paths = NDArray[np.int32]

PATH_FEATURES = (
    # Many people tap at the very tempo that they know, and the rest at almost any.
    "tempo_off_by_8_percent",
    "tempo_off_by_20_percent",
    "tempo_off_by_half",
    "tempo_squared",
    "tempo_slower",
    # Someone who misremembers a figure does so each time that it comes round.
    "repeated_slips",
)
FEATURES = len(PATH_FEATURES)
SAME_FIGURE, SAME_TAPPING = 0.1, 0.25  # In log units.

MEMORY = 0.6  # People keep a note's height from one tap to the next, but drift over many.
MOST_CLIMB = 3.0  # A jump to a new part of the screen counts as no more than a leap.
EVIDENCE_WEIGHT = 0.5
CHANCE_FIT = 2.0


@njit(cache=True, nogil=True, error_model="numpy")
def path_features(paths: Paths, starts: NDArray, tap_spans: Table, note_spans: Table) -> Table:
    """[path, feature]"""
    features = np.zeros((len(paths), FEATURES), np.float32)
    tempos, slips = np.empty(paths.shape[1]), np.empty((paths.shape[1], 6))
    for k, path in enumerate(paths):
        steps = slipped = before = 0
        for i in range(1, len(path)):
            if path[i] == UNMATCHED:
                continue
            taps, notes, column = i - before, path[i] - path[before], starts[k] + path[i]
            tapped, written = tap_spans[taps - 1, PAD + i], note_spans[notes - 1, column]
            tempos[steps] = tapped - written
            if taps > 1 or notes > 1:
                closing, previous = note_spans[0, column], note_spans[0, column - notes]
                slip = slips[slipped]
                slip[0], slip[1], slip[2] = tapped, taps, notes
                slip[3], slip[4], slip[5] = written, closing, previous
                features[k, 5] += _likeness(slip, slips[:slipped])
                slipped += 1
            steps, before = steps + 1, i
        if steps:
            tempo = _robust_mean(tempos[:steps])
            for feature, width in enumerate((0.08, 0.2, 0.5)):
                features[k, feature] = min(abs(tempo) / width, 1)
            features[k, 3] = min(tempo * tempo, 1.5)
            features[k, 4] = min(max(tempo, -0.7), 0.7)
    return features


@njit(nogil=True)
def _likeness(slip: NDArray[np.float64], earlier: NDArray[np.float64]) -> float:
    """How alike it was tapped to the latest slip of its kind at the same written figure."""
    for k in range(len(earlier) - 1, -1, -1):
        apart = 0.0
        for trait in range(1, len(slip)):
            apart = max(apart, abs(slip[trait] - earlier[k, trait]))
        if apart < SAME_FIGURE:
            return max(1 - abs(slip[0] - earlier[k, 0]) / SAME_TAPPING, 0)
    return 0.0


@njit(nogil=True, error_model="numpy")
def _robust_mean(values: NDArray[np.float64]) -> float:
    mean = values.mean()
    for _ in range(2):
        total = weights = 0.0
        for value in values:
            weight = 1 / (0.02 + (value - mean) ** 2)
            total, weights = total + weight * value, weights + weight
        mean = total / weights
    return mean


@njit(cache=True, nogil=True, error_model="numpy")
def height_costs(
    paths: Paths, starts: NDArray, heights: Table, rises: Table, trust: float
) -> Table:
    """Minus the log of how much likelier each path's pitches make the heights.

    With the chance `trust`, this person draws the tune, at a scale and with a roughness that are
    both unknown; the evidence then depends on a correlation alone. Otherwise the heights mean
    nothing. So heights that fit no song cost every song the same, and change no ranking.
    """
    costs = np.zeros(len(paths), np.float32)
    drawn, written = np.empty(paths.shape[1]), np.empty(paths.shape[1])
    for k, path in enumerate(paths):
        steps = before = 0
        level = pitch = 0.0
        for i in range(1, len(path)):
            if path[i] != UNMATCHED:
                rise = rises[path[i] - path[before] - 1, starts[k] + path[i]]
                level = MEMORY * level + _bounded(heights[i] - heights[before])
                pitch = MEMORY * pitch + _bounded(rise)
                drawn[steps], written[steps] = level, pitch
                steps, before = steps + 1, i
        if steps > 2 and written[:steps].any():
            fit = max(_correlation(drawn[:steps], written[:steps]), 0.0)
            evidence = -EVIDENCE_WEIGHT * (steps - 2) * np.log(1.02 - fit * fit) - CHANCE_FIT
            costs[k] = -np.logaddexp(np.log(1 - trust), np.log(trust) + evidence)
    return costs


@njit(inline="always")
def _bounded(climb: float) -> float:
    return min(max(climb, -MOST_CLIMB), MOST_CLIMB)


@njit(nogil=True, error_model="numpy")
def _correlation(first: NDArray[np.float64], second: NDArray[np.float64]) -> float:
    first_mean, second_mean = first.mean(), second.mean()
    both, first_spread, second_spread = 0.0, 1e-6, 1e-6
    for k in range(len(first)):
        a, b = first[k] - first_mean, second[k] - second_mean
        both, first_spread, second_spread = (
            both + a * b,
            first_spread + a * a,
            second_spread + b * b,
        )
    return both / np.sqrt(first_spread * second_spread)
