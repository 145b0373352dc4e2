"""The tunes that ship with the server, and the notation that they are written in."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from collection.formats.notes import Notes

SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
ACCIDENTALS = {"": 0, "#": 1, "b": -1}


class Tune(NamedTuple):
    title: str
    artist: str
    year: int | None
    lyrics: str
    notes: Notes


def practice_tunes() -> tuple[Tune, ...]:
    """The three tunes of every study's practice trials. They are not rows of the songs table."""
    return _read("practice.toml")


def demo_tunes() -> tuple[Tune, ...]:
    return _read("songs.toml")


@cache
def _read(name: str) -> tuple[Tune, ...]:
    entries = tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))
    return tuple(
        Tune(
            title,
            entry["artist"],
            entry.get("year"),
            entry["lyrics"],
            parse_notation(entry["notes"], entry["tempo"]),
        )
        for title, entry in entries.items()
    )


def parse_notation(text: str, tempo: float) -> Notes:
    """Notes from text such as `G4:1.5 F#4:.5 r | E4:3`, which songs.toml explains."""
    onsets, durations, pitches = [], [], []
    now = 0.0
    for word in text.replace("|", " ").split():
        name, _, beats = word.partition(":")
        seconds = float(beats or 1) * 60 / tempo
        if name != "r":
            onsets.append(now)
            durations.append(seconds)
            pitches.append(_pitch(name))
        now += seconds
    return Notes.of(onsets, durations, pitches)


def _pitch(name: str) -> int:
    letter, accidental, octave = name[0], name[1:-1], int(name[-1])
    return 12 * (octave + 1) + SEMITONES[letter] + ACCIDENTALS[accidental]
