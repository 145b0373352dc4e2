"""The `arrangements` corpus, and synthetic parts that make its files more like a band's.

The corpus is 120 songs of POP909 (Music X Lab), each with a melody, a counter-melody and a piano
track. `arrangements.csv`, beside the folder, gives each file's melody track.
"""

import csv
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from collection.formats.midi import DRUM_CHANNEL, parse_voices
from collection.formats.voices import Voice, all_mono


class Arrangement(NamedTuple):
    melody: Voice
    others: list[Voice]

    @property
    def piano(self) -> Voice:
        return max(self.others, key=lambda voice: len(voice.pitches))


Change = Callable[[Arrangement, Generator], Arrangement]


def read_arrangements(folder: Path) -> list[Arrangement]:
    arrangements = []
    with folder.with_suffix(".csv").open() as labels:
        for row in csv.DictReader(labels):
            voices = {v.track: v for v in parse_voices((folder / row["file"]).read_bytes())}
            arrangements.append(
                Arrangement(voices.pop(int(row["melody_track"])), [*voices.values()])
            )
    return arrangements


def unchanged(song: Arrangement, random: Generator) -> Arrangement:
    return song


def with_root_bass(song: Arrangement, random: Generator) -> Arrangement:
    """Drums, and a bass that plays the piano's lowest note on a steady beat."""
    beats = _beats(song, random.choice([0.3, 0.5, 1.0]))
    return _with_drums(song, _line(beats, 36 + _lowest_notes(song.piano, beats) % 12))


def with_walking_bass(song: Arrangement, random: Generator) -> Arrangement:
    """Drums, and a bass that moves by step in an uneven rhythm, as a melody does."""
    beats = _beats(song, 0.25)
    beats = beats[random.random(len(beats)) < 0.6]
    walk = random.choice([-2, -2, -1, 0, 1, 2, 2], len(beats)).cumsum()
    return _with_drums(song, _line(beats, random.integers(33, 46) + np.abs(walk % 28 - 14)))


def with_left_hand_bass(song: Arrangement, random: Generator) -> Arrangement:
    """Drums, and a bass that doubles the piano's low notes, at pitch or an octave down."""
    piano = song.piano
    low = piano.pitches <= np.quantile(piano.pitches, 0.3)
    pitches = piano.pitches[low] - random.choice([0, 12])
    bass = all_mono(Voice(piano.starts[low], piano.ends[low], pitches.astype(np.int16)))
    return _with_drums(song, bass)


def with_band(song: Arrangement, random: Generator) -> Arrangement:
    """A bass, drums, a slow string line and a fast riff; the melody maybe lower, or in octaves."""
    melody = song.melody
    melody = replace(melody, pitches=melody.pitches - int(random.choice([0, 0, 12])))
    if random.random() < 0.25:
        octaves = np.column_stack((melody.pitches, melody.pitches - 12)).ravel()
        melody = Voice(melody.starts.repeat(2), melody.ends.repeat(2), octaves)
    bars, quavers = _beats(song, random.uniform(1.5, 4)), _beats(song, random.uniform(0.15, 0.4))
    strings = _line(bars, 64 + _lowest_notes(song.piano, bars) % 12)
    figure = np.resize(random.choice([0, 0, 2, 4, 7, 12], 4), len(quavers))
    riff = _line(quavers, 55 + _lowest_notes(song.piano, quavers // 2 * 2) % 12 + figure)
    with_bass = with_root_bass if random.random() < 0.5 else with_walking_bass
    return with_bass(Arrangement(melody, [*song.others, strings, riff]), random)


def with_harmony(song: Arrangement, random: Generator) -> Arrangement:
    """A bass, drums, and a second singer a third to a sixth below the melody."""
    melody = song.melody
    below = random.choice([3, 4, 5, 8, 9], 128).astype(np.int16)[melody.pitches]
    lower = np.maximum(
        melody.pitches - below, np.quantile(melody.pitches, 0.2).astype(np.int16) - 5
    )
    return with_root_bass(
        Arrangement(melody, [*song.others, replace(melody, pitches=lower)]), random
    )


def as_excerpt(song: Arrangement, random: Generator) -> Arrangement:
    """15 to 40 seconds from a note of the melody, with a bass and drums."""
    song = with_root_bass(song, random)
    start = random.choice(song.melody.starts[: len(song.melody.starts) // 2])
    end = start + random.uniform(15, 40)
    melody, *others = (_cut(voice, start, end) for voice in (song.melody, *song.others))
    return Arrangement(melody, [voice for voice in others if len(voice.starts)])


def with_echoes(song: Arrangement, random: Generator) -> Arrangement:
    """A bass, drums, a flute that quotes part of the melody, and a cello that trails all of it."""
    melody = song.melody
    late = Voice(melody.starts + 1.1, melody.ends + 1.1, melody.pitches)
    start = random.choice(late.starts)
    flute = _cut(replace(late, pitches=late.pitches + 12), start, start + random.uniform(10, 90))
    cello = replace(late, pitches=late.pitches - int(late.pitches.mean() - random.integers(40, 50)))
    return with_root_bass(Arrangement(melody, [*song.others, flute, cello]), random)


def _cut(voice: Voice, start: float, end: float) -> Voice:
    inside = (voice.starts >= start) & (voice.starts < end)
    return replace(
        voice, starts=voice.starts[inside], ends=voice.ends[inside], pitches=voice.pitches[inside]
    )


def _with_drums(song: Arrangement, bass: Voice) -> Arrangement:
    beats = _beats(song, 0.25)
    drums = replace(_line(beats, np.resize([36, 42, 38, 42], len(beats))), channel=DRUM_CHANNEL)
    return Arrangement(song.melody, [*song.others, bass, drums])


def _beats(song: Arrangement, seconds: float) -> NDArray[np.float64]:
    return np.arange(song.piano.starts[0], song.piano.starts[-1], seconds)


def _lowest_notes(piano: Voice, times: NDArray[np.float64]) -> NDArray[np.int16]:
    """The lowest of the piano's next six notes at each time."""
    ahead = piano.starts.searchsorted(times)[:, None] + np.arange(6)
    return piano.pitches.take(ahead, mode="clip").min(axis=1)


def _line(starts: NDArray[np.float64], pitches: NDArray[np.integer]) -> Voice:
    return Voice(starts, np.append(starts[1:], starts[-1] + 0.5), pitches.astype(np.int16))
