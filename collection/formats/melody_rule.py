"""How much a voice is like a sung melody: a weighted sum of a few traits.

`python -m benchmarks.melody_track` fits the weights, and measures the rule on files left out.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .midi import Voice

WEIGHTS = {
    "single_notes": 1.0,
    "coverage": 1.0,
    "steps": 1.0,
    "leaps": -1.0,
    "repeats": 0.0,
    "spread": -1.0,
    "variety": 0.0,
    "too_low": -1.0,
    "too_high": -1.0,
    "lowest": -1.0,
    "too_slow": -1.0,
    "even_rhythm": -1.0,
}

# Not fitted, since the corpus has no names: a name that says "melody" outweighs any close call.
MELODY_NAME = re.compile(r"\b(melod(y|ie|ia|ía)|mélodie|vocals?|vox|lead voice)\b", re.IGNORECASE)
BACKING_NAME = re.compile(r"back|bkg|counter|harmon|choir|chorus|sub|2", re.IGNORECASE)
NAME_WEIGHT = 8.0

WINDOW_SECONDS = 2


def scores(voices: Sequence[Voice], lines: Sequence[Voice]) -> NDArray[np.float64]:
    """A score for each voice, given with its top line. The likeliest melody scores highest."""
    named = [bool(MELODY_NAME.search(v.name)) and not BACKING_NAME.search(v.name) for v in voices]
    return traits(voices, lines) @ list(WEIGHTS.values()) + NAME_WEIGHT * np.array(named)


def traits(voices: Sequence[Voice], lines: Sequence[Voice]) -> NDArray[np.float64]:
    """A row for each voice and a column for each of `WEIGHTS`, mostly between 0 and 1."""
    windows = [len(np.unique(line.starts // WINDOW_SECONDS)) for line in lines]
    heights = [float(line.pitches.mean()) for line in lines]
    most_windows, lowest = max(windows), min(heights)
    rows = []
    for voice, line, active, height in zip(voices, lines, windows, heights, strict=True):
        moves = np.abs(np.diff(line.pitches))
        gaps = np.diff(line.starts)
        count = max(len(moves), 1)
        row = {
            "single_notes": len(line.pitches) / len(voice.pitches),
            "coverage": np.log(active / most_windows),
            "steps": np.count_nonzero((moves > 0) & (moves <= 2)) / count,
            "leaps": np.count_nonzero(moves > 4) / count,
            "repeats": max(np.count_nonzero(moves == 0) / count - 0.4, 0),
            "spread": max(line.pitches.std() - 4, 0) / 12,
            "variety": min(entropy(line.pitches), 2),
            "too_low": max(60 - height, 0) / 12,
            "too_high": max(height - 76, 0) / 12,
            "lowest": height == lowest,
            "too_slow": max(np.log(2 * active * WINDOW_SECONDS / len(line.pitches)), 0),
            "even_rhythm": np.count_nonzero(np.abs(np.diff(gaps)) < 0.15 * gaps[1:]) / count,
        }
        rows.append([row[name] for name in WEIGHTS])
    return np.array(rows)


def entropy(pitches: NDArray[np.int16]) -> float:
    """First-order predictive entropy: the bits needed for a pitch, given the one before."""
    if len(pitches) < 2:
        return 0.0
    pairs, counts = np.unique(pitches[:-1] * 128 + pitches[1:], return_counts=True)
    contexts = np.bincount(pitches[:-1])[pairs // 128]
    return float(counts @ np.log2(contexts / counts) / counts.sum())
