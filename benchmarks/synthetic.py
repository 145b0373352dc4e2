"""Synthetic melodies, to hide real songs among as many others as a benchmark needs."""

from collections.abc import Iterator, Sequence

import numpy as np

from retrieval.engine import Melody, Reference

FRAGMENT_NOTES = (8, 17)
MELODY_NOTES = (30, 71)


def synthetic_melodies(sources: Sequence[Melody], count: int, seed: int = 0) -> Iterator[Melody]:
    """Melodies of about 50 notes, spliced from fragments of `sources`, at varied tempos.

    The first fragment is a source's opening, so they start as real tunes do. With the same seed,
    a smaller count gives the start of a larger one.
    """
    random = np.random.default_rng(seed)
    notes = [_notes(melody) for melody in sources if len(melody) > FRAGMENT_NOTES[1]]
    for _ in range(count):
        length = random.integers(*MELODY_NOTES)
        fragments: list[np.ndarray] = []
        total = 0
        while total < length:
            pick, size, where = random.random(3)
            source = notes[int(pick * len(notes))]
            size = int(FRAGMENT_NOTES[0] + size * (FRAGMENT_NOTES[1] - FRAGMENT_NOTES[0]))
            start = int(where * (len(source) - size)) if fragments else 0
            fragments.append(source[start : start + size])
            total += size
        intervals, durations, pitches = np.concatenate(fragments)[:length].T
        beat = np.exp(random.normal(np.log(0.38), 0.3))
        onsets = (np.cumsum(intervals) - intervals) * beat
        yield Melody(onsets, pitches + random.integers(57, 72), durations * beat)


def synthetic_references(
    sources: Sequence[Melody], count: int, *, first_song: int, seed: int = 0
) -> Iterator[Reference]:
    """The same, as songs numbered from `first_song`."""
    for song, melody in enumerate(synthetic_melodies(sources, count, seed), first_song):
        yield Reference(song, melody)


def _notes(melody: Melody) -> np.ndarray:
    """A row for each note: interval, duration and pitch, all relative to the melody's median."""
    if melody.pitches is None or melody.durations is None:
        raise ValueError("Synthetic melodies are made from sources with pitches and durations.")
    intervals = np.diff(melody.onsets)
    beat = np.median(intervals)
    pitches = melody.pitches[:-1] - np.round(np.median(melody.pitches))
    return np.column_stack([intervals / beat, melody.durations[:-1] / beat, pitches])
