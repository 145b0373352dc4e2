"""The one index that every matcher searches.

Melodies lie end to end in flat arrays. Reference `r` owns notes `offsets[r]:offsets[r + 1]`.
References are ordered by song, and within a song the ground truth comes before crowd takes.
Every array is read-only, built or mapped, so Numba compiles each kernel once for both.
"""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .arrayfile import Arrays, map_arrays, write_arrays
from .errors import CatalogueFileError, EngineError
from .melody import Floats, Melody

# What each family of matchers derives from the notes: a function from a catalogue to named
# arrays, and a version to raise whenever its output changes, which makes saved files outdated.
DERIVED = {
    "taps": ("retrieval.engine.taps.layout:derive", 4),
    "notes": ("retrieval.engine.notes.index:derive", 1),
    "voice": ("retrieval.engine.voice.layout:derive", 1),
}
FORMAT = 1
LATEST_ONSET = 1e6  # Times on a wall clock would lose their rhythm in 32 bits.


class Reference(NamedTuple):
    """One melody of a song. A song may have several, and appears once in a ranking.

    `key` is the caller's own id for the melody. A `crowd` reference is somebody's take: its
    onsets are tap times, and it has no pitches.
    """

    song: int
    melody: Melody
    key: int = 0
    crowd: bool = False


class Catalogue:
    """Songs to search. Make one with `build` or `open`.

    Attributes
    ----------
    songs : int64, shape (songs,)
        The songs' ids, ascending.
    song_index, keys, crowd : shape (references,)
        Each reference's position in `songs`, its key, and whether it is a crowd take.
    offsets : int64, shape (references + 1,)
    onsets, durations, pitches : float32, shape (notes,)
        Onsets are on their melody's own clock. NaN marks a missing duration or pitch.
    stamp : str
        What the file was saved with.
    """

    def __init__(self, arrays: Arrays, stamp: str = "") -> None:
        self._families: dict[str, Arrays] = {}
        for full_name, array in _frozen(arrays).items():
            family, _, name = full_name.rpartition("/")
            self._families.setdefault(family, {})[name] = array
        self.stamp = stamp
        self.songs = arrays["songs"]
        self.song_index = arrays["song_index"]
        self.keys = arrays["keys"]
        self.crowd = arrays["crowd"]
        self.offsets = arrays["offsets"]
        self.onsets = arrays["onsets"]
        self.durations = arrays["durations"]
        self.pitches = arrays["pitches"]

    @classmethod
    def build(cls, references: Iterable[Reference]) -> Self:
        """Index the references. Crowd takes of a song that has no ground truth are left out."""
        ordered = sorted(references, key=lambda reference: (reference.song, reference.crowd))
        grounded = {reference.song for reference in ordered if not reference.crowd}
        ordered = [reference for reference in ordered if reference.song in grounded]
        melodies = [reference.melody for reference in ordered]
        lengths = [len(melody) for melody in melodies]
        ids = np.array([reference.song for reference in ordered], dtype=np.int64)
        songs, song_index = np.unique(ids, return_inverse=True)
        catalogue = cls(
            {
                "songs": songs,
                "song_index": song_index.astype(np.int32),
                "keys": np.array([reference.key for reference in ordered], dtype=np.int64),
                "crowd": np.array([reference.crowd for reference in ordered], dtype=bool),
                "offsets": np.cumsum([0, *lengths], dtype=np.int64),
                "onsets": _end_to_end([melody.onsets for melody in melodies], lengths),
                "durations": _end_to_end([melody.durations for melody in melodies], lengths),
                "pitches": _end_to_end([melody.pitches for melody in melodies], lengths),
            }
        )
        catalogue._check_onsets()
        return catalogue

    @classmethod
    def open(cls, path: str | PathLike[str]) -> Self:
        """Map a saved catalogue, or raise `CatalogueFileError`."""
        arrays, about = map_arrays(Path(path))
        if about["versions"] != _versions():
            raise CatalogueFileError(f"{path} was written by another version of the engine.")
        return cls(arrays, about["stamp"])

    def save(self, path: str | PathLike[str], stamp: str = "") -> None:
        """Write one file, with all derived arrays, and replace `path` with it in one step."""
        arrays = dict(self._families[""])
        for family in DERIVED:
            arrays |= {f"{family}/{name}": array for name, array in self.derived(family).items()}
        write_arrays(Path(path), arrays, {"stamp": stamp, "versions": _versions()})

    def derived(self, family: str) -> Arrays:
        """The arrays of a family in `DERIVED`: mapped from the file, or made at first use."""
        if family not in self._families:
            self._families[family] = _frozen(resolve_name(DERIVED[family][0])(self))
        return self._families[family]

    def melody(self, reference: int) -> Melody:
        notes = slice(self.offsets[reference], self.offsets[reference + 1])
        return Melody(self.onsets[notes], self.pitches[notes], self.durations[notes])

    def span(self, reference: int, first: int, last: int) -> tuple[float, float]:
        """The seconds from a reference's note `first` to the end of its note `last`."""
        start, stop = self.offsets[reference : reference + 2].tolist()
        if start == stop:
            return 0.0, 0.0
        first, last = min(start + first, stop - 1), min(start + last, stop - 1)
        held = self.durations.item(last)
        return self.onsets.item(first), self.onsets.item(last) + (held if held > 0 else 0)

    def __len__(self) -> int:
        return len(self.songs)

    def __repr__(self) -> str:
        return f"<Catalogue of {len(self)} songs, {len(self.keys)} references>"

    def _check_onsets(self) -> None:
        backwards = np.zeros(len(self.onsets) + 1, dtype=bool)
        backwards[1:-1] = self.onsets[1:] < self.onsets[:-1]
        backwards[self.offsets] = False
        wrong = np.flatnonzero(backwards[:-1] | ~(np.abs(self.onsets) < LATEST_ONSET))
        if len(wrong):
            reference = np.searchsorted(self.offsets, wrong[0], side="right") - 1
            song = self.songs[self.song_index[reference]]
            raise EngineError(
                f"The onsets of song {song} must be seconds from its start, and must not decrease."
            )


def _end_to_end(parts: Sequence[Floats | None], lengths: Sequence[int]) -> NDArray[np.float32]:
    missing = np.full(max(lengths, default=0), np.nan)
    filled = [missing[:n] if part is None else part for part, n in zip(parts, lengths, strict=True)]
    return np.concatenate([missing[:0], *filled], dtype=np.float32)


def _frozen(arrays: Arrays) -> Arrays:
    for array in arrays.values():
        array.flags.writeable = False
    return arrays


def _versions() -> dict[str, int]:
    return {"": FORMAT} | {family: version for family, (_, version) in DERIVED.items()}
