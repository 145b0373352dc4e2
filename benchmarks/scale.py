"""Tap search as the catalogue grows: real songs and queries among synthetic melodies.

python -m benchmarks.scale --data DIR [--sizes 1000 10000 100000 1000000] [--exhaustive]

`--exhaustive` also ranks every query without pruning, which takes about ten minutes at 100,000.
The shipped model is used, which was fitted on these queries, though on no synthetic melody.
"""

import argparse
import tempfile
import time
import tracemalloc
from collections.abc import Sequence
from pathlib import Path

from benchmarks.synthetic import synthetic_melodies
from benchmarks.taps_corpora import NAMES, catalogue_of, load_distractors, load_tap_corpus
from benchmarks.taps_speed import HITS, Peer, milliseconds, searcher
from retrieval.engine import Catalogue, Melody, get_matcher, warm_up
from retrieval.engine.evaluation import Query, mean_reciprocal_rank

TIMED_QUERIES = 12
LARGEST_FOR_PEER = 100_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=Path("corpora"))
    parser.add_argument("--corpus", choices=NAMES, default=NAMES[0])
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--every", type=int, default=1, help="rank every nth query only")
    parser.add_argument("--exhaustive", action="store_true")
    options = parser.parse_args()

    corpus = load_tap_corpus(options.data, options.corpus)
    count = max(options.sizes) - len(corpus.melodies)
    melodies = [*corpus.melodies, *synthetic_melodies(load_distractors(options.data), count)]
    queries = corpus.queries[:: options.every]
    warm_up()
    for size in options.sizes:
        print(f"{size:,} melodies, all but {len(corpus.melodies)} synthetic")
        with tempfile.TemporaryDirectory() as folder:
            catalogue = index(melodies[:size], Path(folder, "index"))
            report_speed(catalogue, melodies[:size], corpus.queries)
            report_accuracy(catalogue, queries, HITS)
            if options.exhaustive:
                report_accuracy(catalogue, queries, None)


def index(melodies: Sequence[Melody], path: Path) -> Catalogue:
    start = time.process_time()
    catalogue_of(melodies).save(path)
    saved = time.process_time()
    catalogue = Catalogue.open(path)
    print(
        f"  index for all kinds of query: {path.stat().st_size / 1e6:,.1f} MB,"
        f" built and saved in {saved - start:.2f} s, opened in {time.process_time() - saved:.3f} s"
    )
    return catalogue


def report_speed(catalogue: Catalogue, melodies: Sequence[Melody], queries: list[Query]) -> None:
    timed = [query.content for query in queries[:: len(queries) // TIMED_QUERIES]]
    search = searcher(catalogue)
    ours = milliseconds(search, timed * 3)
    tracemalloc.start()
    search(timed[0])
    print(f"  a query: {ours:.1f} ms, {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB")
    tracemalloc.stop()
    if len(catalogue) <= LARGEST_FOR_PEER:
        theirs = milliseconds(Peer(melodies), timed)
        print(f"  dtaidistance: {theirs:,.1f} ms, {theirs / ours:.1f} times as long")


def report_accuracy(catalogue: Catalogue, queries: Sequence[Query], limit: int | None) -> None:
    places, sure = [], []
    for query in queries:
        ranking = get_matcher("align").match(catalogue, query.content, limit=limit)
        places.append(ranking.place_of(query.song))
        if ranking.confident:
            sure.append(places[-1].rank == 1)
    print(
        f"  {len(queries)} queries, {'pruned' if limit else 'exhaustive'}:"
        f" MRR {mean_reciprocal_rank(places):.4f}; {len(sure)} confident, {sum(sure)} right",
        flush=True,
    )


if __name__ == "__main__":
    main()
