"""How well the tap matcher finds songs, cross-validated by song.

python -m benchmarks.taps --data DIR [--only accuracy confidence crowd heights] [--models DIR]

Nothing here is timed. Fitting the five models takes most of the run; `--models` keeps them.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.taps_corpora import (
    NAMES,
    Case,
    catalogue_of,
    cross_validate,
    each_tune_once,
    load_distractors,
    load_tap_corpus,
    places_of,
)
from benchmarks.taps_crowd import report_crowd
from benchmarks.taps_heights import report_heights, report_two_songs
from retrieval.corpus import Corpus
from retrieval.engine import Catalogue, Melody, Place, Ranking, get_matcher
from retrieval.engine.evaluation import find_places, summarise

SECTIONS = ("accuracy", "confidence", "crowd", "heights")
TWINS_MATTER = ("confidence", "heights")
LIMIT = 10
BANDS = (0, 0.2, 0.4, 0.6, 0.8, 0.9, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=Path("corpora"))
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--models", type=Path, help="a folder to keep the fitted models in")
    options = parser.parse_args()

    corpora = [load_tap_corpus(options.data, name) for name in NAMES]
    distractors = load_distractors(options.data) if "accuracy" in options.only else []
    held_out = cross_validate(corpora, options.models)
    for name, corpus, cases in zip(NAMES, corpora, held_out, strict=True):
        report(name, corpus, cases, options.only, distractors)
        distinct, ids = each_tune_once(corpus)
        if len(ids) < len(corpus.files):
            kept = [case._replace(song=ids[case.song]) for case in cases if case.song in ids]
            sections = [section for section in options.only if section in TWINS_MATTER]
            report(f"{name}, each tune once", distinct, kept, sections, distractors)
    if "heights" in options.only:
        report_two_songs()


def report(
    name: str, corpus: Corpus, cases: list[Case], sections: Sequence[str], distractors: list[Melody]
) -> None:
    print(f"{name}: {len(cases)} queries, {len(corpus.catalogue)} songs", flush=True)
    if "accuracy" in sections:
        report_accuracy(corpus, cases, distractors)
    if "confidence" in sections:
        report_confidence(corpus, cases)
    if "crowd" in sections:
        report_crowd(corpus, cases)
    if "heights" in sections:
        report_heights(corpus, cases)


def report_accuracy(corpus: Corpus, cases: Sequence[Case], distractors: list[Melody]) -> None:
    catalogue = corpus.catalogue
    late = [case._replace(taps=case.taps[6:]) for case in cases if len(case.taps) > 12]
    brief = [case._replace(taps=case.taps[:12]) for case in cases]
    crowded = catalogue_of(corpus.melodies + distractors)
    paper = get_matcher("contour-rhythm-opening")
    show("whole queries", cases, places_of(cases, catalogue))
    show("  pruned, as searches are", cases, places_of(cases, catalogue, LIMIT))
    show("  the paper's rhythm contour", cases, find_places(paper, catalogue, corpus.queries))
    show("first 6 taps cut", late, places_of(late, catalogue))
    show("first 12 taps only", brief, places_of(brief, catalogue))
    show("with the distractors", cases, places_of(cases, crowded))


def show(label: str, cases: Sequence[Case], places: Sequence[Place]) -> None:
    _, top1, top5, top10, mrr = summarise(places, groups=[case.song for case in cases])
    print(
        f"  {label:30} MRR {mrr.value:.3f} ({mrr.low:.3f} to {mrr.high:.3f})"
        f"  top-1 {top1.value:.1%}  top-5 {top5.value:.1%}  top-10 {top10.value:.1%}"
    )


def report_confidence(corpus: Corpus, cases: Sequence[Case]) -> None:
    without = {
        song: Catalogue.build(other for other in corpus.references if other.song != song)
        for song in {case.song for case in cases}
    }
    present = [case.aligner.match(corpus.catalogue, case.taps, limit=LIMIT) for case in cases]
    absent = [case.aligner.match(without[case.song], case.taps, limit=LIMIT) for case in cases]
    right = np.array(
        [found.place_of(case.song).rank == 1 for case, found in zip(cases, present, strict=True)]
    )
    sure = np.array([found.confident for found in present])
    fooled = np.mean([found.confident for found in absent])
    print(
        f"  confident {sure.mean():.1%}, and then right {right[sure].mean():.1%};"
        f" with the right song removed, confident {fooled:.1%}"
    )
    report_calibration(present, right, absent)


def report_calibration(present: list[Ranking], right: np.ndarray, absent: list[Ranking]) -> None:
    """As the model assumes, one search in four is for a song that is not there."""
    chances = np.array([found.probabilities[0] for found in present + absent])
    outcomes = np.append(right, np.zeros(len(absent)))
    weights = np.repeat([3, 1], len(present))
    bands = np.digitize(chances, BANDS[1:-1])
    for band in np.unique(bands):
        inside = bands == band
        said, was = (np.average(x[inside], weights=weights[inside]) for x in (chances, outcomes))
        print(
            f"    probability {BANDS[band]} to {BANDS[band + 1]}: said {said:.2f}, right {was:.2f}"
        )


if __name__ == "__main__":
    main()
