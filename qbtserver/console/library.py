"""Which songs an account may use, putting them into a study, and what to beware of there."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet

from collection.models import Revision, Song, Study
from retrieval.engine.taps.confusion import confusable_pairs
from retrieval.references import melodies_in_use
from retrieval.scoring import Candidates

# Databases limit a statement's values, and participants' uploads wait while it runs.
SONGS_PER_STATEMENT = 5000
# Every song is compared with every other.
MAX_COMPARED_SONGS = 300
PAIRS_SHOWN = 8


class SongWarnings(NamedTuple):
    without_truth: int
    without_sound: int
    published: int
    confusable: list[tuple[Song, Song]] | None  # None if there are too many songs to compare.


def usable_songs(account: User) -> QuerySet[Song]:
    """What the account may put before participants.

    That leaves out private songs that it sees only as an analyst or administrator, and bare titles,
    which a participant may have typed.
    """
    in_own_studies = Study.songs.through.objects.filter(study__owners=account).values("song")
    allowed = Q(published=True) | Q(owner=account) | Q(pk__in=in_own_studies)
    if account.is_superuser:
        allowed |= Q(owner=None)
    return Song.objects.filter(allowed, ~Q(lyrics="", recording=None) | has_ground_truth())


def has_ground_truth() -> Exists:
    return Exists(melodies_in_use().filter(song=OuterRef("pk")))


def add_songs(study: Study, song_ids: Iterable[int]) -> None:
    ids = list(song_ids)
    for start in range(0, len(ids), SONGS_PER_STATEMENT):
        study.songs.add(*ids[start : start + SONGS_PER_STATEMENT])


def song_warnings(study: Study) -> SongWarnings:
    return _song_warnings(study.pk, Revision.of(Revision.SONGS, Revision.STUDIES))


@lru_cache(maxsize=64)
def _song_warnings(study_id: int, revision: str) -> SongWarnings:
    songs = Song.objects.filter(studies=study_id)
    without_truth = songs.filter(~has_ground_truth())
    return SongWarnings(
        without_truth=without_truth.count(),
        without_sound=without_truth.filter(recording=None).count(),
        published=songs.filter(published=True).count(),
        confusable=_confusable(songs) if songs.count() <= MAX_COMPARED_SONGS else None,
    )


def _confusable(songs: QuerySet[Song]) -> list[tuple[Song, Song]]:
    pairs = confusable_pairs(Candidates(songs).catalogue, PAIRS_SHOWN)
    by_id = songs.in_bulk()
    return [(by_id[pair.song], by_id[pair.rival]) for pair in pairs]
