"""The two corpora of real taps, and their folds for cross-validation by song."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.sparse.csgraph import connected_components

from retrieval.corpus import Corpus, load_corpus
from retrieval.engine import Catalogue, Melody, Place, Reference, Taps
from retrieval.engine.evaluation import Query
from retrieval.engine.taps.align import Aligner
from retrieval.engine.taps.fitting import fit
from retrieval.engine.taps.model import TapModel

NAMES = ("mir-qbt", "qbt-symbolic")
FOLDS = 5
PHRASE, OPENING = 10, 60
VERSION_NOTES, VERSION_EDITS = 20, 5


class Case(NamedTuple):
    """A query, with an aligner that was fitted on no query of its tune."""

    taps: Taps
    song: int
    aligner: Aligner


def load_tap_corpus(data: Path, name: str) -> Corpus:
    return load_corpus([data / name / "songs"], data / name / "queries.list")


def load_distractors(data: Path) -> list[Melody]:
    return load_corpus([data / "distractors"]).melodies


def catalogue_of(melodies: Sequence[Melody]) -> Catalogue:
    return Catalogue.build(Reference(song, melody) for song, melody in enumerate(melodies))


def each_tune_once(corpus: Corpus) -> tuple[Corpus, dict[int, int]]:
    """The corpus with one version of each tune, the most queried, and each kept song's new id."""
    counts = Counter(query.song for query in corpus.queries)
    kept: list[int] = []
    for song in sorted(range(len(corpus.files)), key=lambda song: -counts[song]):
        if _other_versions(corpus, song).isdisjoint(kept):
            kept.append(song)
    ids = {song: number for number, song in enumerate(kept)}
    queries = [
        query._replace(song=ids[query.song]) for query in corpus.queries if query.song in ids
    ]
    files, melodies = (
        [corpus.files[song] for song in kept],
        [corpus.melodies[song] for song in kept],
    )
    return Corpus(files, melodies, queries), ids


def places_of(cases: Sequence[Case], catalogue: Catalogue, limit: int | None = None) -> list[Place]:
    return [
        case.aligner.match(catalogue, case.taps, limit=limit).place_of(case.song) for case in cases
    ]


def cross_validate(corpora: Sequence[Corpus], models: Path | None = None) -> list[list[Case]]:
    """Each corpus's queries as cases. The folder `models` keeps the models for reuse."""
    folds = _folds(corpora)
    aligners = []
    for fold in range(FOLDS):
        path = models / f"fold-{fold}.json" if models else None
        if path and path.exists():
            model = TapModel.load(path)
        else:
            model = fit(
                (corpus.catalogue, _outside(corpus.queries, song_folds, fold))
                for corpus, song_folds in zip(corpora, folds, strict=True)
            )
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
                model.save(path)
        aligners.append(Aligner(model))
    return [
        [Case(query.content, query.song, aligners[fold[query.song]]) for query in corpus.queries]
        for corpus, fold in zip(corpora, folds, strict=True)
    ]


def _outside(queries: Sequence[Query], folds: Sequence[int], fold: int) -> list[Query]:
    return [query for query in queries if folds[query.song] != fold]


def _folds(corpora: Sequence[Corpus]) -> list[list[int]]:
    """Each song's fold. Songs that share a phrase are one tune, and stay in one fold."""
    phrases = [_phrases(melody) for corpus in corpora for melody in corpus.melodies]
    alike = np.array([[not one.isdisjoint(other) for other in phrases] for one in phrases])
    ends = np.cumsum([len(corpus.melodies) for corpus in corpora])
    tunes = np.split(connected_components(alike)[1], ends[:-1])
    queries = Counter(
        tune[query.song]
        for corpus, tune in zip(corpora, tunes, strict=True)
        for query in corpus.queries
    )
    sizes, folds = np.zeros(FOLDS), {}
    for tune, count in queries.most_common():
        folds[tune] = int(sizes.argmin())
        sizes[folds[tune]] += count
    return [[folds.get(tune, 0) for tune in of_corpus] for of_corpus in tunes]


def _other_versions(corpus: Corpus, song: int) -> set[int]:
    """Songs that open with nearly the same pitches. qbt-symbolic lists some tunes twice."""
    openings = [_pitch_steps(melody)[:VERSION_NOTES] for melody in corpus.melodies]
    return {
        other
        for other, opening in enumerate(openings)
        if other != song and Levenshtein.distance(opening, openings[song]) <= VERSION_EDITS
    }


def _pitch_steps(melody: Melody) -> list[int]:
    assert melody.pitches is not None
    return np.diff(melody.pitches).astype(int).tolist()


def _phrases(melody: Melody) -> set[tuple[int, ...]]:
    steps = _pitch_steps(melody)
    runs = (steps[start : start + PHRASE] for start in range(min(len(steps) - PHRASE, OPENING)))
    return {tuple(run) for run in runs if len(set(run)) > 3}
