"""Fit the weights of `confidence.py`, by logistic regression on trial searches."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..catalogue import Catalogue
from ..evaluation import Query
from ..melody import Floats, Taps
from .align import Aligner
from .confidence import confidence_features
from .excerpts import random_excerpt
from .features import Table
from .model import TapModel

MOST_QUERIES = 1000
SONGS_RANKED = 20
ABSENT = 0.25  # How often people search for a song that is not there.
SHARES_KEPT = (1.0, 1.0, 0.5, 0.2)  # Smaller catalogues are imitated by dropping rivals.
PULL = 2.0

Outcome = tuple[Floats, bool, float]  # Features, whether the first song was right, and a weight.


def fit_confidence(
    model: TapModel,
    corpora: Sequence[tuple[Catalogue, Sequence[Query]]],
    random: np.random.Generator,
) -> Table:
    aligner = Aligner(model)
    searches = [(catalogue, query) for catalogue, queries in corpora for query in queries]
    outcomes: list[Outcome] = []
    for number in random.permutation(len(searches))[:MOST_QUERIES]:
        catalogue, query = searches[number]
        whole = Taps(query.content.onsets)
        for taps in (whole, random_excerpt(whole, random)):
            outcomes += _outcomes(aligner, catalogue, taps, query.song, random)
    features, right, weights = map(np.array, zip(*outcomes, strict=True))
    return _regress(features, right, weights, model.confidence).astype(np.float32)


def _outcomes(
    aligner: Aligner, catalogue: Catalogue, taps: Taps, song: int, random: np.random.Generator
) -> Iterator[Outcome]:
    ranking = aligner.match(catalogue, taps, limit=SONGS_RANKED, crowd=False)
    right = ranking.songs == song
    for share in SHARES_KEPT:
        rivals = ~right & (random.random(len(right)) < share)
        for kept, weight in ((rivals | right, 1 - ABSENT), (rivals, ABSENT)):
            if kept.any():
                features = confidence_features(
                    ranking.costs[kept], len(taps), share * len(catalogue)
                )
                yield features, right[kept][0], weight / len(SHARES_KEPT)


def _regress(features: Floats, right: Floats, weights: Floats, prior: Table) -> Floats:
    """Iterations on a bound of the curvature, which cannot overshoot as Newton's can."""
    curvature = (features.T * weights) @ features / 4 + PULL * np.eye(len(prior))
    fitted = prior.astype(np.float64)
    for _ in range(300):
        chances = (1 + np.tanh(features @ fitted / 2)) / 2
        slope = features.T @ (weights * (chances - right)) + PULL * (fitted - prior)
        fitted -= np.linalg.solve(curvature, slope)
    return fitted
