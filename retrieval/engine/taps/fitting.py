"""Learn how people err, from queries whose right songs are known.

Each *trial* takes some part of a query, aligns it with its song and that song's closest rivals, and
moves the weights to make the right song likelier. Sometimes the song is withheld and "none of
these" is the right answer, which gives costs their zero.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..catalogue import Catalogue
from ..errors import EngineError
from ..evaluation import Query
from ..melody import Floats, Taps
from ..ranking import softmax
from .alignment import Alignment, tap_terms
from .calibration import fit_confidence
from .descent import PARTS, Descent
from .excerpts import random_excerpt
from .gradient import add_gradient
from .model import TapModel
from .prior import PRIOR
from .query import PreparedTaps
from .shortlist import rough_costs

FEWEST_QUERIES, FEWEST_SONGS, FEWEST_TAPS = 20, 5, 6
TRIALS_PER_QUERY, MOST_TRIALS = 16, 30_000
BATCH = 16
RIVALS = 9
WITHHELD = 0.2
HOPELESS = 0.01  # A right song with less chance than this is probably a wrong label.
TEMPO_CHANGED, TEMPO_SPREAD = 0.3, 0.3  # Other ground truth is written at other tempos.


class Example(NamedTuple):
    catalogue: Catalogue
    query: Query
    # The ground truth of songs that have queries. Were other songs rivals too, the model would
    # learn to shun whatever sounds like them, and so would fail the first person to tap one.
    references: NDArray[np.int64]
    weights: Floats  # How often each of those references' songs is drawn.
    weight: float


def fit(corpora: Iterable[tuple[Catalogue, Sequence[Query]]], *, seed: int = 0) -> TapModel:
    """Fit to one or more corpora, each a catalogue and tapped queries of its songs.

    It takes about half a minute at most, and the same input always gives the same model.
    """
    usable = [(catalogue, _usable(catalogue, queries)) for catalogue, queries in corpora]
    examples = [example for corpus in usable for example in _examples(*corpus)]
    songs = sum(len({query.song for query in queries}) for _, queries in usable)
    if len(examples) < FEWEST_QUERIES or songs < FEWEST_SONGS:
        raise EngineError(
            f"Fitting needs {FEWEST_QUERIES} queries of {FEWEST_TAPS} taps or more, of at least "
            f"{FEWEST_SONGS} songs. There are {len(examples)}, of {songs}."
        )
    random = np.random.default_rng(seed)
    model = _fit_errors(examples, random)
    return replace(model, confidence=fit_confidence(model, usable, random))


def _usable(catalogue: Catalogue, queries: Sequence[Query]) -> list[Query]:
    if not all(isinstance(query.content, Taps) for query in queries):
        raise EngineError("This model is fitted to tapped queries only.")
    if not np.isin([query.song for query in queries], catalogue.songs).all():
        raise EngineError("Every query's song must be in its catalogue.")
    return [query for query in queries if len(PreparedTaps(query.content)) >= FEWEST_TAPS]


def _examples(catalogue: Catalogue, queries: Sequence[Query]) -> list[Example]:
    # A song with many queries counts for more, but not in proportion.
    counts = Counter(query.song for query in queries)
    songs = catalogue.songs[catalogue.song_index]
    references = np.flatnonzero(np.isin(songs, list(counts)) & ~catalogue.crowd)
    weights = np.sqrt([counts[song] for song in songs[references]])
    return [
        Example(catalogue, query, references, weights, counts[query.song] ** -0.5)
        for query in queries
    ]


def _fit_errors(examples: Sequence[Example], random: np.random.Generator) -> TapModel:
    chances = np.array([example.weight for example in examples])
    batches = min(TRIALS_PER_QUERY * len(examples), MOST_TRIALS) // BATCH
    descent, models = Descent(PRIOR), []
    for drawn in random.choice(len(examples), (batches, BATCH), p=chances / chances.sum()):
        model = descent.model
        gradient = {part: np.zeros(getattr(model, part).shape) for part in PARTS}
        for number in drawn:
            _run_trial(model, examples[number], gradient, random)
        descent.descend(gradient)
        models.append(model)
    settled = models[batches // 2 :]
    means = {part: np.mean([getattr(model, part) for model in settled], axis=0) for part in PARTS}
    return replace(PRIOR, **means)


def _run_trial(
    model: TapModel, example: Example, gradient: dict[str, Floats], random: np.random.Generator
) -> None:
    catalogue, query, references, weights, _ = example
    onsets = random_excerpt(query.content, random).onsets
    if random.random() < TEMPO_CHANGED:
        onsets = (onsets - onsets[0]) * np.exp(random.normal(0, TEMPO_SPREAD))
    taps = PreparedTaps(Taps(onsets))
    if len(taps) < 2:
        return

    layout = catalogue.derived("taps")
    right = catalogue.songs[catalogue.song_index[references]] == query.song
    withheld = random.random() < WITHHELD
    by_cost = np.argsort(rough_costs(taps, layout, references), kind="stable")
    rivals = by_cost[~right[by_cost]][:RIVALS]
    chosen = rivals if withheld else np.append(rivals, np.flatnonzero(right))

    terms = tap_terms(model, taps)
    alignment = Alignment(model, taps, terms, layout, references[chosen])
    # With its popularity given for free, the model gains nothing by recognising a song.
    costs = alignment.costs - np.log(weights[chosen] / weights.mean())
    slopes = _slopes(np.append(costs, 0), np.append(right[chosen], withheld))[:-1] / BATCH

    gradient["path"] += slopes @ alignment.features
    for k in np.flatnonzero(np.abs(slopes) > 1e-4):
        add_gradient(
            (gradient["taps"], gradient["notes"], gradient["edges"]),
            slopes[k],
            alignment.paths[k],
            alignment.block.starts[k],
            (terms, alignment.note_terms),
            (taps.block.features, alignment.block.features, alignment.block.edges),
        )


def _slopes(costs: Floats, right: NDArray[np.bool_]) -> Floats:
    """The slope of -log(HOPELESS + the chance of a right answer) by each answer's cost."""
    chances = softmax(costs)
    success = chances[right].sum()
    return chances * (right - success) / (success + HOPELESS)
