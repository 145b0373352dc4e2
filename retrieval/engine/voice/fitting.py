"""Learn singers' errors from real queries.

Mistakes are priced so that the right song is the likeliest of each shortlist. Then a logistic
model learns whether the right song is on the shortlist at all, from the same searches, from the
same with the right song taken out, and from both against small catalogues.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from ..catalogue import Catalogue
from ..errors import EngineError
from ..evaluation import Query
from ..melody import Floats, Melody
from .hum import Hum
from .matcher import UNLISTED, signs_of_presence
from .mistakes import COUNTED, GRADED, RUNGS
from .model import VoiceModel
from .shortlist import Search
from .singing import Singing, prepare
from .vocalsearch import fit_edits

FEWEST_QUERIES, FEWEST_SONGS = 20, 5
PRICE_PENALTY = 3.0
PRESENCE_PENALTY = 0.1
SMALL_CATALOGUES = (3, 300)  # The least and most songs.
ABSENT_SHARE = 0.25  # How often people are taken to sing a song that the catalogue lacks.


class Outcome(NamedTuple):
    """A shortlist's mistakes, which of its rows are the right song, and the catalogue's size."""

    mistakes: Floats
    right: NDArray[np.bool_]
    candidates: int


class Trial(NamedTuple):
    """A query, its song's melody, and its searches in the whole catalogue and in a part of it."""

    hum: Hum
    singing: Singing
    song: int
    melody: Melody
    chance_mistakes: Floats
    whole: Outcome
    part: Outcome


def fit(examples: Iterable[tuple[Catalogue, Sequence[Query]]]) -> VoiceModel:
    """Fit to one or more corpora, each a catalogue and the hums of its songs."""
    return fit_trials([trial for example in examples for trial in run_trials(*example)])


def run_trials(catalogue: Catalogue, queries: Iterable[Query], *, seed: int = 0) -> list[Trial]:
    """Search for each query. Those with no singing, or whose song has no pitches, are left out."""
    random = np.random.default_rng(seed)
    owners = catalogue.songs[catalogue.song_index]
    trials = []
    for hum, song, _ in queries:
        if (singing := prepare(hum)) is None:
            continue
        search = Search(catalogue, singing)
        candidates = np.isfinite(search.costs)
        right = candidates & (owners == song)
        if not right.any():
            continue
        size = np.exp(random.uniform(*np.log(SMALL_CATALOGUES)))
        few = candidates & (right | (random.random(len(owners)) < size / len(owners)))
        whole, part = (_outcome(search, among, right) for among in (candidates, few))
        melody = catalogue.melody(int(right.argmax()))
        trials.append(Trial(hum, singing, song, melody, search.chance_mistakes, whole, part))
    return trials


def fit_trials(trials: Sequence[Trial]) -> VoiceModel:
    """The quick part of `fit`, so that cross-validation need search only once."""
    found = [trial for trial in trials if trial.whole.right.any()]
    songs = {trial.song for trial in found}
    if len(found) < FEWEST_QUERIES or len(songs) < FEWEST_SONGS:
        raise EngineError(
            f"Fitting needs at least {FEWEST_QUERIES} queries of {FEWEST_SONGS} songs that come "
            f"near their song, and there are {len(found)} of {len(songs)}."
        )
    weights = _fit_prices([trial.whole for trial in found]).round(3)
    graded, counted = np.split(weights, [len(GRADED) * RUNGS])
    rows = graded.reshape(-1, RUNGS).tolist() + counted.reshape(-1, 1).tolist()
    return VoiceModel(
        prices=dict(zip(GRADED + COUNTED, rows, strict=True)),
        presence=_fit_presence(trials, weights).round(3).tolist(),
        vocalsearch=fit_edits([(trial.hum, trial.melody) for trial in trials]),
    )


def _outcome(search: Search, among: NDArray[np.bool_], right: NDArray[np.bool_]) -> Outcome:
    listed = search.shortlist(among)
    return Outcome(listed.mistakes, right[listed.references], int(among.sum()))


def _fit_prices(outcomes: Sequence[Outcome]) -> Floats:
    """Softmax regression over each shortlist, with no price below zero."""
    more = np.concatenate([mistakes - mistakes[right.argmax()] for mistakes, right, _ in outcomes])
    sizes = np.array([len(outcome.right) for outcome in outcomes])
    firsts = np.cumsum(sizes) - sizes

    def loss(weights: Floats) -> tuple[float, Floats]:
        log_odds = -more @ weights
        surprise = np.logaddexp.reduceat(log_odds, firsts)
        chances = np.exp(log_odds - np.repeat(surprise, sizes))
        penalty = PRICE_PENALTY * weights
        return surprise.sum() + penalty @ weights, 2 * penalty - chances @ more

    start = np.full(more.shape[1], 0.1)
    return minimize(loss, start, jac=True, bounds=[(0, None)] * len(start)).x


def _fit_presence(trials: Sequence[Trial], weights: Floats) -> Floats:
    signs, present, shares = [], [], []
    for trial in trials:
        chance_cost = float(trial.chance_mistakes @ weights)
        for mistakes, right, candidates in (trial.whole, trial.part):
            costs = mistakes @ weights
            unlisted = np.full(candidates - len(costs), costs.max() + UNLISTED)
            for rows, share in ((np.ones_like(right), 1 - ABSENT_SHARE), (~right, ABSENT_SHARE)):
                if rows.any():
                    ranked = np.append(np.sort(costs[rows]), unlisted)
                    signs.append(signs_of_presence(ranked, chance_cost, trial.singing))
                    present.append(right[rows].any())
                    shares.append(share)
    return _logistic(np.array(signs), np.array(present), np.array(shares))


def _logistic(signs: Floats, truths: NDArray[np.bool_], shares: Floats) -> Floats:
    def loss(weights: Floats) -> tuple[float, Floats]:
        log_odds = signs @ weights
        surprise = shares @ (np.logaddexp(0, log_odds) - truths * log_odds)
        slope = shares * (expit(log_odds) - truths) @ signs
        penalty = PRESENCE_PENALTY * weights
        return float(surprise + penalty @ weights), slope + 2 * penalty

    return minimize(loss, np.zeros(signs.shape[1]), jac=True).x
