"""A query in, named songs out."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypedDict

import numpy as np
from django.db import connection

from retrieval.engine import Catalogue, EngineError, Hit, Matcher, default_matcher
from retrieval.index import current_catalogue
from retrieval.matchers import configured_matcher

MAX_PASSAGE_NOTES = 128
LONE_NOTE_SECONDS = 0.5
OVERLAP_SECONDS = 0.05  # A legato note may end this long after the next one starts.


class SongName(NamedTuple):
    title: str
    artist: str = ""
    filename: str = ""


class Passage(TypedDict):
    onsets: list[float]
    durations: list[float]
    pitches: list[float] | None


class Result(TypedDict):
    song_title: str
    artist: str
    probability: float
    start_s: float
    end_s: float
    passage: Passage


class Answer(TypedDict):
    confident: bool
    matcher: str
    results: list[Result]


class Library(NamedTuple):
    """Songs to search. `names` looks up song ids, and leaves out any that must not be shown."""

    catalogue: Catalogue
    names: Callable[[list[int]], Mapping[int, SongName]]


def published_library() -> Library:
    return Library(current_catalogue(), _published_names)


def matcher_for(query: object, name: str | None = None) -> Matcher:
    """The matcher of this name, or else the best one for the kind of query."""
    matcher = configured_matcher(name or default_matcher(query).name)
    if not isinstance(query, matcher.query_type):
        takes, given = matcher.query_type.__name__.lower(), type(query).__name__.lower()
        raise EngineError(f"{matcher.name} takes a {takes} query, not a {given} query.")
    return matcher


def search(library: Library, matcher: Matcher, query: object, limit: int) -> Answer:
    ranking = matcher.match(library.catalogue, query, limit=limit)
    hits = ranking.top(limit)
    names = library.names([hit.song for hit in hits])
    return Answer(
        confident=ranking.confident and hits[0].song in names,
        matcher=matcher.name,
        results=[
            Result(
                song_title=names[hit.song].title,
                artist=names[hit.song].artist,
                probability=round(hit.probability, 6),
                start_s=round(hit.start_s, 3),
                end_s=round(hit.end_s, 3),
                passage=passage_of(library.catalogue, hit),
            )
            for hit in hits
            if hit.song in names
        ],
    )


def passage_of(catalogue: Catalogue, hit: Hit) -> Passage:
    """The ground truth's notes that matched, timed from the first of them."""
    melody = _notes_of(catalogue, hit)
    onsets, durations = catalogue.onsets[melody].astype(float), catalogue.durations[melody]
    if np.isnan(durations).any():
        durations = np.diff(onsets, append=onsets[-1] + LONE_NOTE_SECONDS)
        last_onset = hit.end_s
    else:
        last_onset = hit.end_s - OVERLAP_SECONDS
    first, stop = onsets.searchsorted(hit.start_s), onsets.searchsorted(last_onset, side="right")
    notes = slice(first, min(max(stop, first + 1), first + MAX_PASSAGE_NOTES))
    pitches = catalogue.pitches[melody][notes]
    return Passage(
        onsets=(onsets[notes] - onsets[first]).round(3).tolist(),
        durations=durations[notes].astype(float).round(3).tolist(),
        pitches=None if np.isnan(pitches).any() else pitches.tolist(),
    )


def _notes_of(catalogue: Catalogue, hit: Hit) -> slice:
    """Where the hit's melody lies in the catalogue's arrays. Ground truth precedes crowd takes."""
    song_index = np.int32(catalogue.songs.searchsorted(hit.song))
    reference = catalogue.song_index.searchsorted(song_index)
    while catalogue.keys[reference] != hit.key:
        reference += 1
    return slice(*catalogue.offsets[reference : reference + 2])


def _published_names(songs: list[int]) -> dict[int, SongName]:
    """A large index lags behind the database, so it may hold a song that is no longer public."""
    if not songs:
        return {}
    # The ORM takes a millisecond to compile this, which is as long as a small search.
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT id, song_title, artist, filename FROM songs"
            f" WHERE published AND id IN ({', '.join(['%s'] * len(songs))})",
            songs,
        )
        return {pk: SongName(*name) for pk, *name in cursor.fetchall()}
