"""What HTTP adds to a search, and how soon a restarted server answers one.

    python -m benchmarks.search_http --data DIR [--melodies 100000]

Each real tap query of mir-qbt goes to `qbt serve`, and straight into the engine on the same index
file. It runs on that corpus's songs, and again once synthetic melodies have been added.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import numpy as np

from benchmarks.song_import import write_files
from retrieval.corpus import load_corpus
from retrieval.engine import Catalogue, Taps, get_matcher
from tests.servers import Server


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=Path("corpora"))
    parser.add_argument("--melodies", type=int, default=100_000)
    options = parser.parse_args()
    songs = options.data / "mir-qbt" / "songs"
    corpus = load_corpus([songs], options.data / "mir-qbt" / "queries.list")
    queries = [query.content for query in corpus.queries]

    with tempfile.TemporaryDirectory() as scratch:
        data, synthetic = Path(scratch, "data"), Path(scratch, "synthetic")
        server = Server(data, QBT_RATE_LIMITS="on")
        write_files(synthetic, options.data / "distractors", options.melodies - len(corpus.files))
        for folder in (songs, synthetic):
            server.qbt("import_songs", folder)
            server.qbt("shell", "-c", "from retrieval.index import refresh_index; refresh_index()")
            measure(server, Catalogue.open(data / "catalogue.index"), queries)


def measure(server: Server, catalogue: Catalogue, queries: Sequence[Taps]) -> None:
    started = time.perf_counter()
    with server, closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        through_http(connection, queries[0])
        first_answer = time.perf_counter() - started
        times = [(through_http(connection, taps), in_engine(catalogue, taps)) for taps in queries]
    http, engine = 1000 * np.transpose(times)
    print(
        f"{len(catalogue):7,} melodies: engine {np.median(engine):.1f} ms,"
        f" HTTP {np.median(http):.1f} ms, added {np.median(http - engine):.1f} ms (medians);"
        f" first answer {first_answer:.1f} s after the start"
    )


def through_http(connection: HTTPConnection, taps: Taps) -> float:
    body = json.dumps({"onsets": taps.onsets.tolist()}).encode()
    started = time.perf_counter()
    connection.request("POST", "/api/v1/search", body, {"Content-Type": "application/json"})
    answer = json.load(connection.getresponse())
    if "results" not in answer:
        raise RuntimeError(f"The search failed: {answer}")
    return time.perf_counter() - started


def in_engine(catalogue: Catalogue, taps: Taps) -> float:
    started = time.perf_counter()
    get_matcher().match(catalogue, taps, limit=10).top(10)
    return time.perf_counter() - started


if __name__ == "__main__":
    main()
