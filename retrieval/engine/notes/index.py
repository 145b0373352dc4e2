"""The catalogue as the note matchers read it, with one inverted index for all three spellings.

A 5-gram's key holds its contour in the highest bits, then its sizes within the octave, then its
octaves. Once the keys are sorted, the grams that a coarser spelling takes for the same are
neighbours, so a look-up in any spelling is one range of postings.
"""

import numpy as np
from numpy.typing import NDArray

from ..arrayfile import Arrays
from ..catalogue import Catalogue
from .intervals import BREAK, WIDEST, Intervals, Spelling, intervals_between

GRAM = 5
REFERENCE_BITS = 27  # What a 36-bit key leaves of an int64.
IGNORED_BITS = {Spelling.CONTOUR: 28, Spelling.MODULO_12: 10, Spelling.EXACT: 0}
LONG_NOTE = 1.4  # Times its melody's mean interval.


def derive(catalogue: Catalogue) -> Arrays:
    """`intervals` and `after_pause` lie beside the notes. `grams[g]` occurs in the references
    `postings[starts[g]:starts[g + 1]]`. Crowd takes have no pitches, and so no grams.
    """
    lengths = np.diff(catalogue.offsets)
    intervals = np.full(len(catalogue.pitches), BREAK, dtype=np.int8)
    intervals[1:] = intervals_between(catalogue.pitches)
    intervals[catalogue.offsets[:-1][lengths > 0]] = BREAK

    owners = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    keys = gram_keys(intervals)
    entries = (keys << REFERENCE_BITS | owners[: len(keys)])[keys >= 0]
    entries.sort()
    entries = entries[_run_starts(entries)]
    starts = _run_starts(entries >> REFERENCE_BITS)
    return {
        "intervals": intervals,
        "after_pause": _after_pause(catalogue, owners),
        "grams": entries[starts] >> REFERENCE_BITS,
        "starts": np.append(starts, len(entries)).astype(np.uint32),
        "postings": (entries & (2**REFERENCE_BITS - 1)).astype(np.int32),
    }


def gram_keys(intervals: Intervals) -> NDArray[np.int64]:
    """The key of the gram that starts at each interval: negative if it crosses a break."""
    keys = np.zeros(max(len(intervals) - GRAM + 1, 0), dtype=np.int64)
    for place in range(GRAM):
        keys += _key_terms(place)[intervals[place : place + len(keys)]]
    return keys


def references_with(index: Arrays, key: int, spelling: Spelling) -> NDArray[np.int32]:
    """The references that hold this gram. In a coarse spelling, some are listed repeatedly."""
    width = 1 << IGNORED_BITS[spelling]
    lowest = key - key % width
    start, stop = index["starts"][np.searchsorted(index["grams"], [lowest, lowest + width])]
    return index["postings"][start:stop]


def _key_terms(place: int) -> NDArray[np.int64]:
    """What each interval adds to a key at this place, indexed by the interval, negative or not."""
    intervals = np.arange(-WIDEST, WIDEST + 1)
    octaves, within = np.divmod(np.maximum(np.abs(intervals) - 1, 0), 12)
    terms = np.full(256, -(2**36))
    terms[intervals] = (
        ((np.sign(intervals) + 1) * 3**place << IGNORED_BITS[Spelling.CONTOUR])
        + (within * 12**place << IGNORED_BITS[Spelling.MODULO_12])
        + octaves * 4**place
    )
    return terms


def _run_starts(ordered: NDArray[np.int64]) -> NDArray[np.intp]:
    return np.flatnonzero(np.diff(ordered, prepend=-1))


def _after_pause(catalogue: Catalogue, owners: NDArray[np.int32]) -> NDArray[np.bool_]:
    """Notes that follow a long note or a rest, where phrases tend to start."""
    gaps = np.diff(catalogue.onsets, prepend=np.float32(0)).clip(min=0)
    mean_gaps = np.bincount(owners, gaps) / np.bincount(owners).clip(min=1)
    return gaps > (LONG_NOTE * mean_gaps).astype(np.float32)[owners]
