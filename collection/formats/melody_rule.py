"""How much a voice is like a sung melody: a weighted sum of a few traits.

`python -m benchmarks.melody_track` fits the weights, and measures the rule on files left out.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .voices import CHORD_SECONDS, Voice

WEIGHTS = {
    "single_notes": 2.09,
    "coverage": 0.36,
    "waits_for_intro": 1.36,
    "leaps": -5.62,
    "one_pitch": -1.68,
    "spread": -3.47,
    "variety": 3.42,
    "recurrence": 7.05,
    "too_low": -3.28,
    "on_top": 2.79,
    "lowest": -0.94,
    "too_slow": -1.06,
    "mechanical": -8.29,
}

# Not fitted, since the corpus has no names: a name that says "melody" outweighs any close call.
MELODY_NAME = re.compile(r"\b(melod(y|ie|ia|ía)|mélodie|vocals?|vox|lead voice)\b", re.IGNORECASE)
BACKING_NAME = re.compile(r"back|bkg|counter|harmon|choir|chorus|sub|2", re.IGNORECASE)
NAME_WEIGHT = 8.0

WINDOW_SECONDS = 2
INTRO_SECONDS = 10


def scores(voices: Sequence[Voice], lines: Sequence[Voice], top_line: Voice) -> NDArray[np.float64]:
    """A score for each voice, given its own top line and that of all voices. Highest is best."""
    named = [bool(MELODY_NAME.search(v.name)) and not BACKING_NAME.search(v.name) for v in voices]
    return traits(voices, lines, top_line) @ list(WEIGHTS.values()) + NAME_WEIGHT * np.array(named)


def traits(voices: Sequence[Voice], lines: Sequence[Voice], top_line: Voice) -> NDArray[np.float64]:
    """A row for each voice and a column for each of `WEIGHTS`, mostly between 0 and 1."""
    windows = [len(np.unique(line.starts // WINDOW_SECONDS)) for line in lines]
    heights = [float(line.pitches.mean()) for line in lines]
    most_windows, lowest = max(windows), min(heights)
    beginning = min(line.starts[0] for line in lines)
    rows = []
    for voice, line, active, height in zip(voices, lines, windows, heights, strict=True):
        moves = np.abs(np.diff(line.pitches))
        gaps = np.diff(line.starts)
        row = {
            "single_notes": len(line.pitches) / len(voice.pitches),
            "coverage": np.log(active / most_windows),
            "waits_for_intro": min((line.starts[0] - beginning) / INTRO_SECONDS, 1),
            "leaps": _share(moves > 4),
            "one_pitch": max(_share(moves == 0) - 0.4, 0),
            "spread": max(line.pitches.std() - 4, 0) / 12,
            "variety": min(entropy(line.pitches), 2),
            "recurrence": _recurrence(line.pitches),
            "too_low": max(60 - height, 0) / 12,
            "on_top": _on_top(line, top_line),
            "lowest": height == lowest,
            "too_slow": max(np.log(2 * active * WINDOW_SECONDS / len(line.pitches)), 0),
            "mechanical": max(_share(np.abs(np.diff(gaps)) < 0.15 * gaps[1:]) - 0.65, 0),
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


def _on_top(line: Voice, top_line: Voice) -> float:
    """The share of the line's notes that are the highest of those that start with them."""
    nearest = top_line.starts.searchsorted(line.starts - CHORD_SECONDS)
    return _share(top_line.pitches.take(nearest, mode="clip") <= line.pitches)


def _recurrence(pitches: NDArray[np.int16]) -> float:
    """The share of five-note runs that have been heard before."""
    data = pitches.astype(np.uint8).tobytes()
    runs = [data[start : start + 5] for start in range(len(data) - 4)]
    return 1 - len(set(runs)) / len(runs) if runs else 0.0


def _share(flags: NDArray[np.bool]) -> float:
    return np.count_nonzero(flags) / max(len(flags), 1)
