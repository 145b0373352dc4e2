"""How well hums are matched, cross-validated by song.

    python -m benchmarks.voice --data DIR [--every N] [--save]

Each query is searched for with a model that was fitted on the other four fifths of the songs.
`--save` then fits on all of them and writes the default model.
"""

import argparse
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import connected_components

from retrieval.corpus import Corpus, load_corpus
from retrieval.engine import Catalogue, Matcher, Melody, Reference, get_matcher
from retrieval.engine.evaluation import Query, summarise
from retrieval.engine.voice import Hum, transcribe
from retrieval.engine.voice.fitting import fit_trials, run_trials
from retrieval.engine.voice.hum import hum_of
from retrieval.engine.voice.matcher import HumMatcher
from retrieval.engine.voice.vocalsearch import VocalSearch
from retrieval.search.queries import load_query

FOLDS = 5
FITTED_EVERY = {"ioacas": 1, "mir-qbsh": 3}  # So that the larger corpus does not swamp the other.
VARIED_EVERY = 8
VARIED_QUERIES = 120  # About how many of a corpus each variation is measured on.
EXCERPT_NOTES = 12
SAME_TUNE = 0.5  # Two songs are one tune if one's cost is this share of the runner-up's, or less.

VARIATIONS: dict[str, Callable[[Hum], Hum]] = {
    "first 4 notes cut": lambda hum: without_notes(hum, 4),
    "sped up by 1.6": lambda hum: Hum(hum.pitch, hum.hop / 1.6),
    "slowed by 1.6": lambda hum: Hum(hum.pitch, hum.hop * 1.6),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=Path("corpora"))
    parser.add_argument("--every", type=int, default=1, help="use every Nth query")
    parser.add_argument("--save", action="store_true")
    options = parser.parse_args()
    every = options.every
    corpora = {name: load_hums(options.data, name) for name in FITTED_EVERY}
    folds = fold_of_each_song(corpora)
    trials = [
        (folds[name, trial.song], trial)
        for name, corpus in corpora.items()
        for example in examples(corpus, FITTED_EVERY[name] * every)
        for trial in run_trials(*example)
    ]
    if options.save:
        fit_trials([trial for _, trial in trials]).save()
    models = [fit_trials([trial for own, trial in trials if own != fold]) for fold in range(FOLDS)]

    for kind in (HumMatcher, VocalSearch):
        by_fold: list[Matcher] = [kind(model) for model in models]
        for name, corpus in corpora.items():
            matchers = {q.song: by_fold[folds[name, q.song]] for q in corpus.queries}
            report(f"{name}, {kind.name}", matchers, corpus.catalogue, corpus.queries[::every])

    by_fold = [HumMatcher(model) for model in models]
    for name, corpus in corpora.items():
        matchers = {q.song: by_fold[folds[name, q.song]] for q in corpus.queries}
        some = corpus.queries[:: len(corpus.queries) // VARIED_QUERIES * every]
        report_absent(name, matchers, corpus, some)
        for label, vary in VARIATIONS.items():
            report(f"{name}, {label}", matchers, corpus.catalogue, varied(some, vary))
        if name == "mir-qbsh":  # The other's queries are not from their songs' openings.
            report(f"{name}, songs of {EXCERPT_NOTES} notes", matchers, excerpts(corpus), some)


def load_hums(data: Path, name: str) -> Corpus:
    folders = [data / name / "songs", data / "distractors"]
    return load_corpus(
        folders, data / name / "queries.list", load_query=lambda listed: load_query(listed, "hum")
    )


def examples(corpus: Corpus, every: int) -> list[tuple[Catalogue, list[Query]]]:
    """Most real queries start at a phrase and end within the song. Searchers are less tidy."""
    queries, few = corpus.queries, every * VARIED_EVERY
    late_starts = varied(queries[1::few], VARIATIONS["first 4 notes cut"])
    return [(corpus.catalogue, queries[::every] + late_starts), (excerpts(corpus), queries[2::few])]


def varied(queries: Sequence[Query], vary: Callable[[Hum], Hum]) -> list[Query]:
    return [query._replace(content=vary(query.content)) for query in queries]


def excerpts(corpus: Corpus) -> Catalogue:
    notes = slice(EXCERPT_NOTES)
    return Catalogue.build(
        Reference(song, Melody(melody.onsets[notes], np.asarray(melody.pitches)[notes]))
        for song, melody in enumerate(corpus.melodies)
    )


def fold_of_each_song(corpora: dict[str, Corpus]) -> dict[tuple[str, int], int]:
    """Deal the queried songs into folds, keeping versions of one tune together."""
    songs = sorted({(name, q.song) for name, corpus in corpora.items() for q in corpus.queries})
    melodies = [corpora[name].melodies[song] for name, song in songs]
    catalogue = Catalogue.build(Reference(*numbered) for numbered in enumerate(melodies))
    same = np.zeros((len(songs), len(songs)), dtype=bool)
    for number, melody in enumerate(melodies):
        ranking = get_matcher("hum").match(catalogue, Hum(hum_of(melody).pitch[:400]))
        same[number, ranking.songs[ranking.costs <= SAME_TUNE * ranking.costs[3]]] = True
    count, tunes = connected_components(same, directed=False)
    print(f"{len(songs)} queried songs are {count} tunes")
    return dict(zip(songs, tunes % FOLDS, strict=True))


def without_notes(hum: Hum, count: int) -> Hum:
    onsets = transcribe(hum).onsets[: count + 1]
    return Hum(hum.pitch[round(onsets.max(initial=0) / hum.hop) :], hum.hop)


def report(
    label: str, matchers: Mapping[int, Matcher], catalogue: Catalogue, queries: Sequence[Query]
) -> None:
    places, answers = [], []
    for hum, song, _ in queries:
        ranking = matchers[song].match(catalogue, hum)
        places.append(ranking.place_of(song))
        answers.append(
            (ranking.confident, song in ranking.songs[:1], ranking.probabilities[:1].sum())
        )
    summary = summarise(places, groups=[query.song for query in queries])
    confident, right, chance = np.transpose(answers)
    line = (
        f"{label:28} {len(queries):5,} queries: MRR {summary.mrr.value:.3f}"
        f" ({summary.mrr.low:.3f}-{summary.mrr.high:.3f}),"
        f" top-1 {summary.top1.value:.1%}, top-10 {summary.top10.value:.1%}"
    )
    if confident.any():
        line += (
            f"; mean probability {chance.mean():.1%}, confident {confident.mean():.1%},"
            f" then right {right[confident > 0].mean():.1%}"
        )
    print(line, flush=True)


def report_absent(
    name: str, matchers: Mapping[int, Matcher], corpus: Corpus, queries: Sequence[Query]
) -> None:
    confident = []
    for song in {query.song for query in queries}:
        others = Catalogue.build(each for each in corpus.references if each.song != song)
        hums = [query.content for query in queries if query.song == song]
        confident += [matchers[song].match(others, hum).confident for hum in hums]
    print(f"{name}, right song removed: confident {np.mean(confident):.1%}", flush=True)


if __name__ == "__main__":
    main()
