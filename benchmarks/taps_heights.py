"""What screen heights add. No corpus here has any, so they are simulated on the real taps.

The simulated people draw a tune roughly, drift, run out of room, and differ in skill. They are made
rough enough that the paper's melody contour finds 38 % of songs among 51, as it did on real people.
"""

from collections.abc import Callable, Sequence

import numpy as np

from benchmarks.taps_corpora import Case, catalogue_of, places_of
from collection.demo.tunes import demo_tunes
from retrieval.corpus import Corpus
from retrieval.engine import Melody, Place, Taps, get_matcher
from retrieval.engine.evaluation import Query, chance_in_top, summarise, two_song_test
from retrieval.engine.melody import Floats
from retrieval.engine.taps.align import Search
from retrieval.engine.taps.prior import PRIOR

PAPER_TOP1, PAPER_SONGS = 0.3768, 51
TWO_SONGS = ("Happy Birthday", "The Star-Spangled Banner")
TWO_SONG_ROUGHNESS = 0.13  # What `report_heights` finds for both corpora.
TWO_SONG_TAKES = 500

Random = np.random.Generator


def drawn(pitches: Floats, roughness: float, random: Random) -> Floats:
    """Heights from 0 to 1."""
    steps = np.diff(pitches, prepend=pitches[0])
    shape = np.cumsum(np.sign(steps) * np.abs(steps) ** random.uniform(0.4, 1))
    shape = (shape - shape.mean()) / max(np.ptp(shape), 1)
    skill = roughness * random.lognormal(0, 0.5)
    scatter, drift = random.normal(0, skill, (2, len(shape)))
    wander = np.cumsum(drift / 2)
    return np.clip(
        0.5 + random.uniform(0.5, 1.1) * (shape + scatter + wander - wander.mean()), 0, 1
    )


def flat(taps: Taps, random: Random) -> Floats:
    return 0.5 + random.normal(0, 0.01, len(taps))


def climbing(taps: Taps, random: Random) -> Floats:
    """Up the screen through each line, and back down after each long pause."""
    gaps = np.diff(taps.onsets, prepend=taps.onsets[0])
    order = np.arange(len(taps))
    line_start = np.maximum.accumulate(np.where(gaps > 2 * np.median(gaps), order, 0))
    return 0.08 * (order - line_start) + random.normal(0, 0.03, len(taps))


def scattered(taps: Taps, random: Random) -> Floats:
    return random.random(len(taps))


def report_heights(corpus: Corpus, cases: Sequence[Case]) -> None:
    pitches = [_pitches_meant(corpus, case) for case in cases]

    def with_heights(roughness: float) -> list[Case]:
        random = np.random.default_rng(0)
        return [
            case._replace(taps=Taps(case.taps.onsets, drawn(meant, roughness, random)))
            for case, meant in zip(cases, pitches, strict=True)
        ]

    roughness = _solve(lambda value: _paper_top1(corpus, with_heights(value)), PAPER_TOP1)
    tuneful = with_heights(roughness)
    paper = _paper_top1(corpus, tuneful)
    print(f"  simulated heights of roughness {roughness:.3f}: the paper's top-1 is {paper:.1%}")
    _show("rhythm alone", places_of(cases, corpus.catalogue))
    _show("drawn", places_of(tuneful, corpus.catalogue))
    for habit in (flat, climbing, scattered):
        random = np.random.default_rng(0)
        changed = [c._replace(taps=Taps(c.taps.onsets, habit(c.taps, random))) for c in cases]
        _show(habit.__name__, places_of(changed, corpus.catalogue))


def report_two_songs() -> None:
    """The paper's Table 6, with simulated times as well, since nobody here tapped the anthem."""
    tunes = {tune.title: tune.notes for tune in demo_tunes()}
    melodies = [Melody(tunes[title].onsets, tunes[title].pitches) for title in TWO_SONGS]
    catalogue, random = catalogue_of(melodies), np.random.default_rng(0)
    print(f"{' or '.join(TWO_SONGS)}, simulated taps and heights:")
    for label, notes in (("whole", None), ("first 12 notes", 12)):
        queries = [
            Query(_tapped(melodies[song], random)[:notes], song) for song in (0, 1) * TWO_SONG_TAKES
        ]
        rhythms = [query._replace(content=Taps(query.content.onsets)) for query in queries]
        for kind, given in (("rhythm alone", rhythms), ("with heights", queries)):
            _show(f"{label}, {kind}", two_song_test(get_matcher(), catalogue, given, (0, 1)))


def _tapped(melody: Melody, random: Random) -> Taps:
    assert melody.pitches is not None
    intervals = np.diff(melody.onsets) ** random.uniform(0.7, 1)
    intervals *= random.lognormal(0, 0.25) * random.lognormal(0, 0.12, len(intervals))
    taps = Taps(np.cumsum([0, *intervals]), drawn(melody.pitches, TWO_SONG_ROUGHNESS, random))
    return taps[random.random(len(taps)) > 0.05]


def _pitches_meant(corpus: Corpus, case: Case) -> Floats:
    """Each tap's pitch, by an unfitted alignment of rhythm alone. An extra tap repeats the last."""
    search = Search(PRIOR, corpus.catalogue, case.taps)
    notes = np.zeros(len(case.taps), np.int64)
    notes[search.taps.kept] = search.notes(case.song)
    pitches = corpus.melodies[case.song].pitches
    assert pitches is not None
    return pitches[np.maximum.accumulate(notes).clip(0)]


def _paper_top1(corpus: Corpus, cases: Sequence[Case]) -> float:
    matcher, random = get_matcher("contour-melody-opening"), np.random.default_rng(0)
    chances = []
    for case in cases:
        ranking = matcher.match(corpus.catalogue, case.taps)
        own = ranking.songs == case.song
        rivals = random.permutation(ranking.costs[~own])[: PAPER_SONGS - 1] - ranking.costs[own]
        place = Place(int((rivals <= 0).sum()) + 1, int((rivals == 0).sum()), PAPER_SONGS)
        chances.append(chance_in_top(place, 1))
    return float(np.mean(chances))


def _solve(falling: Callable[[float], float], target: float) -> float:
    low, high = 0.0, 0.5
    for _ in range(8):
        middle = (low + high) / 2
        low, high = (middle, high) if falling(middle) > target else (low, middle)
    return (low + high) / 2


def _show(label: str, places: Sequence[Place]) -> None:
    summary = summarise(places)
    print(f"    {label:30} MRR {summary.mrr.value:.3f}  top-1 errors {1 - summary.top1.value:.1%}")
