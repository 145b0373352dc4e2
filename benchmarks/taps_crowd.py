"""What crowd takes gain for their songs, and cost the songs that have none.

The corpora do not say who tapped, so each query counts as another person's. That is optimistic.
"""

from collections.abc import Sequence

import numpy as np

from benchmarks.taps_corpora import Case
from retrieval.corpus import Corpus
from retrieval.engine import Catalogue, Place, Ranking, Reference
from retrieval.engine.evaluation import mean_reciprocal_rank
from retrieval.engine.melody import Floats
from retrieval.engine.taps.crowd import Take, choose_takes

HALVES = 20


def report_crowd(corpus: Corpus, cases: Sequence[Case]) -> None:
    cases = _without_duplicates(cases)
    by_song = {case.song: case for case in cases}
    takes = {song: _takes(corpus, cases, case) for song, case in by_song.items()}

    alone, helped, with_takes = [], [], []
    for case in cases:
        others = [take for song in takes if song != case.song for take in takes[song]]
        own = _takes(corpus, [other for other in cases if other is not case], case)
        alone.append(_song_costs(case, corpus.catalogue))
        with_takes.append(_song_costs(case, Catalogue.build(corpus.references + others + own)))
        helped.append(_place(corpus, with_takes[-1], case))
    plain = [_place(corpus, costs, case) for costs, case in zip(alone, cases, strict=True)]
    print(
        f"  {len(cases)} distinct queries: MRR {mean_reciprocal_rank(plain):.3f}, and"
        f" {mean_reciprocal_rank(helped):.3f} with up to five others a song as crowd takes"
    )

    random, losses = np.random.default_rng(0), []
    for _ in range(HALVES):
        has_takes = random.permutation(len(corpus.catalogue)) % 2 == 0
        rest = [k for k, case in enumerate(cases) if not has_takes[case.song]]
        after = [
            _place(corpus, np.where(has_takes, with_takes[k], alone[k]), cases[k]) for k in rest
        ]
        losses.append(mean_reciprocal_rank([plain[k] for k in rest]) - mean_reciprocal_rank(after))
    print(f"  takes for half the songs cost the other half {np.mean(losses):.4f} MRR")


def _without_duplicates(cases: Sequence[Case]) -> list[Case]:
    """Two takes that agree to the millisecond on their first ten taps are one take."""
    openings = {tuple(np.diff(case.taps.onsets[:10]).round(3)): case for case in cases}
    return list(openings.values())


def _takes(corpus: Corpus, cases: Sequence[Case], of: Case) -> list[Reference]:
    offered = [
        Take(case.song, case.taps, k) for k, case in enumerate(cases) if case.song == of.song
    ]
    return choose_takes(corpus.catalogue, offered, aligner=of.aligner)


def _song_costs(case: Case, catalogue: Catalogue) -> Floats:
    ranking = case.aligner.match(catalogue, case.taps)
    costs = np.full(len(catalogue), np.inf)
    costs[ranking.songs] = ranking.costs
    return costs


def _place(corpus: Corpus, costs: Floats, case: Case) -> Place:
    return Ranking(corpus.catalogue, costs, passage=lambda _: (0, 0)).place_of(case.song)
