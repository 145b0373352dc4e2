"""Taps found in recordings, against the onsets that MIR-QBT's makers labelled in the same ones.

python -m benchmarks.voice_onsets --data DIR
"""

import argparse
from pathlib import Path

from collection.formats.onset import read_times
from retrieval.corpus import load_corpus
from retrieval.engine import Taps, get_matcher
from retrieval.engine.evaluation import find_places, mean_reciprocal_rank
from retrieval.search.queries import load_query


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=Path("corpora"))
    folder = parser.parse_args().data / "mir-qbt"
    corpus = load_corpus(
        [folder / "songs"],
        folder / "recordings.list",
        load_query=lambda listed: load_query(listed, "tap"),
    )
    labelled = [
        query._replace(content=Taps(read_times(folder / f"queries/{Path(query.name).stem}.onset")))
        for query in corpus.queries
    ]
    for label, queries in (("labelled", labelled), ("detected", corpus.queries)):
        places = find_places(get_matcher(), corpus.catalogue, queries)
        print(f"{len(queries)} queries, {label} onsets: MRR {mean_reciprocal_rank(places):.3f}")


if __name__ == "__main__":
    main()
