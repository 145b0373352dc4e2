"""Ranking one task against the ground truth of its study's songs."""

import hashlib
import random
from functools import cache, cached_property

import numpy as np
from django.db.models import Q, QuerySet

from collection.formats.audio import audio_available
from collection.models import Song, Task
from retrieval.engine import Catalogue, Place, Taps
from retrieval.engine.voice import Hum
from retrieval.matchers import configured_matcher
from retrieval.models import Score
from retrieval.references import melodies_in_use, references_of

SCORING_MATCHERS = ("align", "contour-rhythm", "contour-melody", "contour-both", "hum")
# The paper's longest excerpt lasted 28 seconds.
EXCERPT_SECONDS = 30


class Candidates:
    """The songs that a task is ranked among."""

    def __init__(self, songs: QuerySet[Song]) -> None:
        self.song_ids = dict(songs.values_list("song_title", "pk"))
        self._melodies = melodies_in_use().filter(song__in=songs)
        # A melody's notes never change, so its id stands for them.
        melody_ids = sorted(self._melodies.values_list("pk", flat=True))
        self.truth_version = _digest(melody_ids)

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue.build(references_of(self._melodies))

    @cached_property
    def are_whole_songs(self) -> bool:
        last_onsets = self.catalogue.onsets[self.catalogue.offsets[1:] - 1]
        return bool(np.median(last_onsets) > EXCERPT_SECONDS)


class CandidateCache:
    """Each study's candidates. Make a new cache when songs or studies change."""

    def __init__(self) -> None:
        self._cached: dict[tuple[int, str | None], Candidates] = {}

    def for_task(self, study_id: int, song_title: str) -> Candidates:
        """The study's songs, and the task's own if it has since left the study."""
        candidates = self._get(study_id, None)
        return candidates if song_title in candidates.song_ids else self._get(study_id, song_title)

    def _get(self, study_id: int, also: str | None) -> Candidates:
        if (study_id, also) not in self._cached:
            in_study = Song.objects.filter(studies=study_id)
            songs = Song.objects.filter(Q(pk__in=in_study) | Q(song_title=also))
            self._cached[study_id, also] = Candidates(songs)
        return self._cached[study_id, also]


@cache
def matcher_version() -> str:
    # Sung takes that could not be heard are scored again once the audio extra is installed.
    versions = [configured_matcher(name).version for name in SCORING_MATCHERS]
    return _digest([*versions, audio_available()])


def score_task(task: Task, query: Taps | Hum | None, candidates: Candidates) -> Score:
    """An unsaved score. Crowd takes play no part, as the candidates are ground truth alone."""
    catalogue, song = candidates.catalogue, candidates.song_ids.get(task.song_title)
    score = Score(
        task=task,
        matcher_version=matcher_version(),
        truth_version=candidates.truth_version,
        candidates=len(catalogue),
    )
    if query is None or song is None or song not in catalogue.songs:
        return score

    def place(matcher: str) -> Place:
        return configured_matcher(matcher).match(catalogue, query).place_of(song)

    if isinstance(query, Hum):
        score.rank, score.ties, _ = place("hum")
        return score
    score.rank, score.ties, _ = place("align")
    # A take is far shorter than a whole song, so an edit distance would only measure their lengths.
    variant = "-opening" if candidates.are_whole_songs else ""
    # Edit distances often tie, and a tie falls either way in the paper's sorted list. One lot
    # serves all three contours, so that comparisons between them stay paired.
    lot = random.Random(task.pk).random()

    def drawn_rank(contour: str) -> int:
        last, ties, _ = place(f"contour-{contour}{variant}")
        return last - int(lot * (ties + 1))

    score.rhythm_rank = drawn_rank("rhythm")
    if query.heights is not None:
        score.melody_rank = drawn_rank("melody")
        score.both_rank = drawn_rank("both")
    return score


def _digest(value: object) -> str:
    return hashlib.blake2b(repr(value).encode(), digest_size=8).hexdigest()
