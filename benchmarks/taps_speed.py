"""A tap query over mir-qbt, against dtaidistance's subsequence DTW in C. One thread each.

python -m benchmarks.taps_speed --data DIR
"""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from dtaidistance import dtw

from benchmarks.taps_corpora import load_tap_corpus
from retrieval.engine import Catalogue, Melody, Taps, get_matcher
from retrieval.engine.melody import Floats

HITS = 10
ROUNDS = 3


class Peer:
    """DTW on log interval ratios, free at both ends of the song.

    Of dtaidistance's ways to do this, `distance_fast` is the quickest: it keeps no matrix.
    """

    def __init__(self, melodies: Sequence[Melody]) -> None:
        self._songs = [_log_ratios(melody.onsets) for melody in melodies]

    def __call__(self, taps: Taps) -> np.ndarray:
        query = _log_ratios(taps.onsets)
        return np.argsort(
            [
                dtw.distance_fast(query, song, psi=(0, 0, len(song), len(song)), use_pruning=False)
                for song in self._songs
            ]
        )[:HITS]


def _log_ratios(onsets: Floats) -> Floats:
    return np.diff(np.log(np.maximum(np.diff(onsets), 0.03)))


def searcher(catalogue: Catalogue, limit: int | None = HITS) -> Callable[[Taps], object]:
    """A whole search: ten hits, each with its probability and passage."""
    matcher = get_matcher("align")
    matcher.match(catalogue, Taps(range(8)), limit=HITS).top()  # Load the kernels.
    return lambda taps: matcher.match(catalogue, taps, limit=limit).top(HITS)


def milliseconds(search: Callable[[Taps], object], queries: Sequence[Taps]) -> float:
    """The mean processor time of a query."""
    start = time.process_time()
    for taps in queries:
        search(taps)
    return 1000 * (time.process_time() - start) / len(queries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=Path("corpora"))
    corpus = load_tap_corpus(parser.parse_args().data, "mir-qbt")
    queries = [query.content for query in corpus.queries]
    searches: dict[str, Callable[[Taps], object]] = {
        "dtaidistance": Peer(corpus.melodies),
        "align, ten hits": searcher(corpus.catalogue),
        "align, every song's exact cost": searcher(corpus.catalogue, None),
    }
    rounds = [
        [milliseconds(search, queries) for search in searches.values()] for _ in range(ROUNDS)
    ]
    times = np.median(rounds, axis=0)
    for name, taken in zip(searches, times, strict=True):
        print(f"{name:32} {taken:6.2f} ms a query  {times[0] / taken:4.1f} x")


if __name__ == "__main__":
    main()
