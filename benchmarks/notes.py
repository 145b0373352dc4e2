"""Search by notes: every ranking on the same queries, its confidence, and its time at scale.

python -m benchmarks.notes --data DIR [--speed-only]

Real queries are hums, turned into notes by the engine's own transcriber. Simulated ones are
passages of the catalogue's songs, played with slips. The corpora's songs lie among the distractors.
"""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.synthetic import synthetic_references
from benchmarks.voice import load_hums
from retrieval.corpus import Corpus, load_corpus
from retrieval.engine import MATCHERS, Catalogue, Melody, Taps, get_matcher
from retrieval.engine.evaluation import Query, find_places, mean_reciprocal_rank
from retrieval.engine.notes import Notes
from retrieval.engine.voice import transcribe

NOTE_MATCHERS = [name for name in MATCHERS if name.startswith(("notes", "ngram", "local"))]
PASSAGE_NOTES = 14
SLIP_CHANCE = 0.1
SIMULATED_QUERIES = 400
LARGE_CATALOGUE = 100_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=Path("corpora"))
    parser.add_argument("--speed-only", action="store_true")
    options = parser.parse_args()

    corpus = load_corpus([options.data / "ioacas" / "songs", options.data / "distractors"])
    played = simulated(corpus.melodies)
    if not options.speed_only:
        report_hums(options.data, "mir-qbsh", every=4)
        report_hums(options.data, "ioacas", every=1)
        report("simulated playing", corpus, played)
    report_speed(corpus, played[:20])


def report_hums(data: Path, name: str, every: int) -> None:
    corpus = load_hums(data, name)
    queries, with_timing = transcribed(corpus.queries[::every])
    report(f"{name}, transcribed", corpus, queries)
    places = find_places(get_matcher("align"), corpus.catalogue, with_timing)
    print(f"  {'align':14} MRR {mean_reciprocal_rank(places):.3f}  (given the timing too)")


def transcribed(hums: Sequence[Query]) -> tuple[list[Query], list[Query]]:
    """Each hum as notes, and as taps whose heights are the notes' pitches."""
    sung = [(transcribe(hum.content), hum.song) for hum in hums]
    return (
        [Query(Notes(notes.pitches), song) for notes, song in sung],
        [Query(Taps(notes.onsets, notes.pitches), song) for notes, song in sung],
    )


def simulated(melodies: Sequence[Melody], seed: int = 0) -> list[Query]:
    """Half start at a song's first note and half anywhere. A note may be wrong, lost or extra."""
    random = np.random.default_rng(seed)
    long_enough = [song for song, melody in enumerate(melodies) if len(melody) > PASSAGE_NOTES]
    queries = []
    for number, song in enumerate(random.choice(long_enough, SIMULATED_QUERIES).tolist()):
        pitches = np.asarray(melodies[song].pitches)
        start = random.integers(len(pitches) - PASSAGE_NOTES) if number % 2 else 0
        played: list[float] = []
        for pitch in pitches[start : start + PASSAGE_NOTES]:
            wrong = pitch + random.choice([-2, -1, 1, 2])
            slips: list[list[float]] = [[wrong], [], [wrong, pitch]]
            played += slips[random.integers(3)] if random.random() < SLIP_CHANCE else [pitch]
        queries.append(Query(Notes(played), song))
    return queries


def report(title: str, corpus: Corpus, queries: Sequence[Query]) -> None:
    print(f"{title}: {len(queries)} queries among {len(corpus.catalogue)} songs")
    for name in NOTE_MATCHERS:
        places = find_places(get_matcher(name), corpus.catalogue, queries)
        print(f"  {name:14} MRR {mean_reciprocal_rank(places):.3f}")

    matcher = get_matcher("notes")
    rankings = [(matcher.match(corpus.catalogue, query.content), query.song) for query in queries]
    right = [ranking.place_of(song).rank == 1 for ranking, song in rankings if ranking.confident]
    removed = {query.song for query in queries}
    others = Catalogue.build(one for one in corpus.references if one.song not in removed)
    fooled = np.mean([matcher.match(others, query.content).confident for query in queries])
    print(
        f"  notes is confident of {len(right) / len(queries):.0%} and then right in"
        f" {np.mean(right):.1%}; without the queried songs, confident of {fooled:.1%}"
    )


def report_speed(corpus: Corpus, queries: Sequence[Query]) -> None:
    real = corpus.references
    added = synthetic_references(corpus.melodies, LARGE_CATALOGUE - len(real), first_song=len(real))
    catalogue = Catalogue.build([*real, *added])
    size = sum(array.nbytes for array in catalogue.derived("notes").values())
    print(f"{len(catalogue):,} mostly synthetic melodies: the note index is {size / 1e6:.0f} MB")
    for name in NOTE_MATCHERS:
        seconds = []
        for query in queries:
            start = time.perf_counter()
            get_matcher(name).match(catalogue, query.content, limit=10).top(10)
            seconds.append(time.perf_counter() - start)
        print(f"  {name:14} {1000 * np.median(seconds):6.1f} ms")


if __name__ == "__main__":
    main()
