"""Songs and queries in folders, for benchmarks, commands and notebooks. It needs no Django.

A corpus is one or more folders of MIDI or .onset files, and a list that gives each query's file and
right song. `load_corpus` turns them into what `retrieval.engine.evaluation` takes.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from collection.formats import MELODY_SUFFIXES, FormatError, read_melodies
from collection.formats.onset import read_side_file, read_taps
from collection.formats.query_list import ListedQuery, read_query_list

from .engine import Catalogue, EngineError, Melody, Reference, Taps
from .engine.evaluation import Query
from .parallel import map_with_progress


@dataclass(frozen=True)
class Corpus:
    """A song's id is its position in `files` and `melodies`."""

    files: list[Path]
    melodies: list[Melody]
    queries: list[Query]
    folders: Sequence[Path] = ()

    @property
    def references(self) -> list[Reference]:
        return [Reference(song, melody) for song, melody in enumerate(self.melodies)]

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue.build(self.references)

    def song(self, name: str) -> int:
        """The id of the song with this file name or stem, in any letter case.

        Folders before the name tell songs apart. Without them, it means the first folder's song.
        """
        wanted = Path(name.casefold())
        found = self._named.get(wanted.name) or self._named.get(wanted.stem)
        if not found:
            raise FormatError(f"The song {name} is in none of the song folders.")
        found = [song for song in found if _lies_in(self.files[song], wanted.parent)] or found
        for folder in self.folders:
            if inside := [song for song in found if self.files[song].is_relative_to(folder)]:
                found = inside
                break
        if len(found) > 1:
            first, second = (self.files[song] for song in found[:2])
            raise FormatError(f"The song {name} could be {first} or {second}. Say which.")
        return found[0]

    @cached_property
    def _named(self) -> dict[str, list[int]]:
        """`a.mid` means that file, even if `a.mid.mid` has it as its stem."""
        by_name, by_stem = defaultdict(list), defaultdict(list)
        for song, file in enumerate(self.files):
            by_name[file.name.casefold()].append(song)
            by_stem[file.stem.casefold()].append(song)
        return {**by_stem, **by_name}


def load_taps(listed: ListedQuery) -> Taps:
    """An .onset file, with heights and releases from the files beside it."""
    taps = read_taps(listed.path)
    heights = read_side_file(listed.y_path, len(taps.onsets)) if listed.y_path else taps.y
    return Taps(taps.onsets, heights, taps.releases)


def load_corpus(
    song_folders: Sequence[Path | str],
    query_list: Path | str | None = None,
    *,
    load_query: Callable[[ListedQuery], Any] = load_taps,
) -> Corpus:
    """Read every song and query, or raise a `FormatError` that names the file and the cause.

    Nothing is skipped, since a missing song or query would change the figures unnoticed.
    """
    folders = [Path(folder) for folder in song_folders]
    # A file that two of the folders hold would otherwise tie with itself.
    files = list(dict.fromkeys(file for folder in folders for file in _song_files(folder)))
    corpus = Corpus(files, [_load_melody(file) for file in files], [], folders)
    if query_list is not None:
        with _naming(query_list):
            listed = read_query_list(query_list)
            songs = list(_right_songs(corpus, listed))
        contents = map_with_progress(partial(_load_named, load_query), listed, "Reading")
        corpus.queries.extend(map(Query, contents, songs, (str(entry.path) for entry in listed)))
    return corpus


def _song_files(folder: Path) -> list[Path]:
    files = sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in MELODY_SUFFIXES and not file.name.startswith(".")
    )
    if not files:
        raise FormatError(f"{folder} is not a folder that holds MIDI or .onset files.")
    return files


def _lies_in(file: Path, lower_case_folder: Path) -> bool:
    tail = lower_case_folder.parts
    return Path(str(file.parent).casefold()).parts[::-1][: len(tail)] == tail[::-1]


def _load_melody(file: Path) -> Melody:
    with _naming(file):
        notes = read_melodies(file)[0]
    return Melody(notes.onsets, notes.pitches, notes.durations)


def _load_named(load_query: Callable[[ListedQuery], Any], listed: ListedQuery) -> Any:
    with _naming(listed.path):
        return load_query(listed)


def _right_songs(corpus: Corpus, listed: Iterable[ListedQuery]) -> Iterator[int]:
    for entry in listed:
        if entry.song is None:
            raise FormatError(f"No right song is given for {entry.path.name}.")
        yield corpus.song(entry.song)


@contextmanager
def _naming(path: Path | str) -> Iterator[None]:
    try:
        yield
    except (FormatError, EngineError) as error:
        raise FormatError(f"{path}: {error}") from error
