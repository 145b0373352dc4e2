"""How well a matcher finds songs.

Everything starts from a list of `Place`s, one for each query: where its right song was ranked.
Accuracy and MRR take their expected value when ties are broken at random. McNemar's test needs a
yes or no for each query, and counts a tie against the right song.
"""

import math
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .catalogue import Catalogue, Reference
from .errors import EngineError
from .matchers import Matcher
from .melody import Floats
from .ranking import Place

RESAMPLES = 2000
Z_95 = 1.96


class Query(NamedTuple):
    """Taps, a hum or notes, with the song that was meant."""

    content: Any
    song: int
    name: str = ""


class Estimate(NamedTuple):
    """A mean from 0 to 1, and its 95 % confidence interval."""

    value: float
    low: float
    high: float


class Summary(NamedTuple):
    queries: int
    top1: Estimate
    top5: Estimate
    top10: Estimate
    mrr: Estimate


class McNemar(NamedTuple):
    """How many queries only one matcher got right, chi-squared, and the exact two-sided p."""

    only_first: int
    only_second: int
    chi_squared: float
    p_value: float


def find_places(
    matcher: Matcher,
    catalogue: Catalogue,
    queries: Iterable[Query],
    *,
    limit: int | None = None,
    crowd: bool = True,
) -> list[Place]:
    return [
        matcher.match(catalogue, query.content, limit=limit, crowd=crowd).place_of(query.song)
        for query in queries
    ]


def reciprocal_rank(place: Place) -> float:
    return float(np.mean(1 / np.arange(place.rank - place.ties, place.rank + 1)))


def mean_reciprocal_rank(places: Sequence[Place]) -> float:
    return float(np.mean([reciprocal_rank(place) for place in places]))


def chance_in_top(place: Place, top: int) -> float:
    ahead = place.rank - place.ties - 1
    return min(max((top - ahead) / (place.ties + 1), 0.0), 1.0)


def summarise(places: Sequence[Place], *, groups: Sequence[Hashable] | None = None) -> Summary:
    """Top-1, 5 and 10 accuracy and mean reciprocal rank.

    Queries of one song, or of one person, succeed and fail together. Give each query's song or
    person as `groups`, and the intervals allow for that.
    """
    if not places:
        raise EngineError("There are no queries to summarise.")
    if groups is not None and len(groups) != len(places):
        raise EngineError("groups must have one value for each place.")
    top1, top5, top10 = (
        estimate([chance_in_top(place, top) for place in places], groups) for top in (1, 5, 10)
    )
    mrr = estimate([reciprocal_rank(place) for place in places], groups)
    return Summary(len(places), top1, top5, top10, mrr)


def estimate(scores: Sequence[float], groups: Sequence[Hashable] | None = None) -> Estimate:
    """The mean of scores from 0 to 1, with Wilson's interval.

    It holds for few or uniform scores, and errs wide for scores between 0 and 1. With `groups`, it
    is widened to cover a bootstrap of whole groups.
    """
    values = np.asarray(scores, dtype=float)
    mean, n = float(values.mean()), len(values)
    centre = (n * mean + Z_95**2 / 2) / (n + Z_95**2)
    half = Z_95 * math.sqrt(n * mean * (1 - mean) + Z_95**2 / 4) / (n + Z_95**2)
    bounds = [mean, max(centre - half, 0.0), min(centre + half, 1.0)]
    if groups is not None:
        bounds += np.quantile(_resampled_means(values, groups), [0.025, 0.975]).tolist()
    return Estimate(mean, min(bounds), max(bounds))


def _resampled_means(values: Floats, groups: Sequence[Hashable]) -> list[float]:
    numbers: dict[Hashable, int] = {}
    members = [numbers.setdefault(group, len(numbers)) for group in groups]
    totals, sizes = np.bincount(members, values), np.bincount(members)
    random = np.random.default_rng(0)
    draws = (random.integers(len(sizes), size=len(sizes)) for _ in range(RESAMPLES))
    return [totals[draw].sum() / sizes[draw].sum() for draw in draws]


def mcnemar(first: Sequence[Place], second: Sequence[Place], *, top: int = 1) -> McNemar:
    """Test whether two matchers differ in top-`top` accuracy on the same queries."""
    if len(first) != len(second):
        raise EngineError("McNemar's test needs both matchers' places for the same queries.")
    outcomes = [(a.rank <= top, b.rank <= top) for a, b in zip(first, second, strict=True)]
    return mcnemar_of_counts(outcomes.count((True, False)), outcomes.count((False, True)))


def mcnemar_of_counts(only_first: int, only_second: int) -> McNemar:
    """The same test, from how many queries only the one matcher or only the other got right."""
    n = only_first + only_second
    if not n:
        return McNemar(0, 0, 0.0, 1.0)
    tail = sum(
        math.exp(math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1) - n * math.log(2))
        for k in range(min(only_first, only_second) + 1)
    )
    return McNemar(only_first, only_second, (only_first - only_second) ** 2 / n, min(2 * tail, 1.0))


def two_song_test(
    matcher: Matcher, catalogue: Catalogue, queries: Iterable[Query], songs: tuple[int, int]
) -> list[Place]:
    """Rank the queries of two songs against those two alone, as in the 2013 paper's Table 6."""
    owners = catalogue.songs[catalogue.song_index]
    pair = Catalogue.build(
        Reference(int(owners[reference]), catalogue.melody(int(reference)))
        for reference in np.flatnonzero(np.isin(owners, songs) & ~catalogue.crowd)
    )
    if len(pair) != 2:
        raise EngineError("The two-song test needs two different songs of the catalogue.")
    return find_places(matcher, pair, (query for query in queries if query.song in songs))
