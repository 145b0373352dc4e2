"""Choose the takes that may stand beside a song's ground truth.

People who misremember a song tend to do so alike, so their takes find it for the next person. But a
junk or mislabelled take would draw other songs' queries to this one, so every take must be backed.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..catalogue import Catalogue, Reference
from ..melody import Melody, Taps
from .align import Aligner, Search
from .query import PreparedTaps

TAKES_PER_SONG = 5
CANDIDATES_PER_SONG = 20
FEWEST_TAPS = 10
RIVALS = 3
LEAST_FIT = 0.1  # A tap's worth of evidence that it is this song, and not some unknown one.
PEER_PRICE = 2.0  # The best of many takes fits somewhat by chance.
TOLERANCE = 4.0  # How far the song may trail the best other song.
VETO = 12.0  # Further behind than this, the take is of that other song, whoever agrees with it.
LEAST_VARIETY = 0.15  # The spread of the log intervals. A steady beat is nobody's tune.


class Take(NamedTuple):
    """`owner` tells people apart, and `key` becomes the key of the take's `Reference`."""

    song: int
    taps: Taps
    owner: Hashable
    key: int = 0


def choose_takes(
    catalogue: Catalogue,
    takes: Iterable[Take],
    *,
    most: int = TAKES_PER_SONG,
    aligner: Aligner | None = None,
) -> list[Reference]:
    """Up to `most` crowd references for each song, each from a different person.

    Give the takes in order of preference. Each song's are judged apart from other songs', so they
    can be chosen again alone. Takes that are in `catalogue` already play no part.
    """
    by_song: dict[int, dict[Hashable, Take]] = defaultdict(dict)
    for take in takes:
        candidates = by_song[take.song]
        if len(candidates) < CANDIDATES_PER_SONG and _has_a_rhythm(take.taps):
            candidates.setdefault(take.owner, take)
    aligner = aligner or Aligner()
    return [
        reference
        for song, candidates in by_song.items()
        if song in catalogue.songs
        for reference in _choose(aligner, catalogue, list(candidates.values()), most)
    ]


def _has_a_rhythm(taps: Taps) -> bool:
    kept = PreparedTaps(taps).kept
    return len(kept) >= FEWEST_TAPS and np.log(np.diff(taps.onsets[kept])).std() >= LEAST_VARIETY


def _choose(
    aligner: Aligner, catalogue: Catalogue, takes: Sequence[Take], most: int
) -> list[Reference]:
    melodies = [_melody(take.taps) for take in takes]
    peers = Catalogue.build(Reference(number, melody) for number, melody in enumerate(melodies))
    chosen: list[Reference] = []
    for number, take in enumerate(takes):
        if len(chosen) == most:
            break
        others = np.delete(np.arange(len(takes)), number)
        by_peers = Search(aligner.model, peers, take.taps).costs(others).min(initial=np.inf)
        if _is_backed(aligner, catalogue, take, by_peers + PEER_PRICE):
            chosen.append(Reference(take.song, melodies[number], take.key, crowd=True))
    return chosen


def _is_backed(aligner: Aligner, catalogue: Catalogue, take: Take, by_peers: float) -> bool:
    # The take will serve as a rhythm alone, so its heights cannot vouch for it.
    rhythm = Taps(take.taps.onsets)
    search = Search(aligner.model, catalogue, rhythm)
    own = (catalogue.song_index == np.searchsorted(catalogue.songs, take.song)) & ~catalogue.crowd
    by_truth = float(search.costs(np.flatnonzero(own)).min())
    ranking = aligner.match(catalogue, rhythm, limit=RIVALS, crowd=False)
    rival = ranking.costs[ranking.songs != take.song].min(initial=np.inf)
    needed = min(rival + TOLERANCE, -LEAST_FIT * len(search.taps))
    return by_truth <= needed or (by_peers <= needed and by_truth <= rival + VETO)


def _melody(taps: Taps) -> Melody:
    onsets = taps.onsets[PreparedTaps(taps).kept]
    return Melody(onsets - onsets[0])
