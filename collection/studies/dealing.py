"""Choosing each participant's songs so that all are covered equally, even as people drop out.

Songs are dealt a few at a time, the least covered first and ties at random. A trial counts as
coverage once it is finished, and until then only for as long as its participant keeps going.
"""

import heapq
import random
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from collection.models import DesignVersion, Enrolment, Melody, Song, Study, Trial
from collection.prepared import Prepared, insert
from collection.studies.coverage import coverage_of
from collection.studies.steps import trial_steps
from collection.studies.stimuli import freeze

RESERVATION = timedelta(minutes=20)


def usable_songs(design: DesignVersion) -> set[int]:
    needs_sound = design.conditions == Study.Conditions.SHORT_TERM or design.is_voice
    return {pk for (pk,) in (_songs_with_sound if needs_sound else _songs)(design.study_id)}


@Prepared
def _songs(study: int) -> QuerySet[Song, tuple[int]]:
    return Song.objects.filter(studies=study).values_list("pk")


@Prepared
def _songs_with_sound(study: int) -> QuerySet[Song, tuple[int]]:
    has_melody = Exists(Melody.objects.filter(song=OuterRef("pk"), in_use=True))
    songs = Song.objects.filter(Q(recording__isnull=False) | has_melody, studies=study)
    return songs.values_list("pk")


def deal(enrolment: Enrolment, count: int, *, earlier: list[Trial], first_step: int) -> list[Trial]:
    """Add up to `count` trials after the earlier ones."""
    assert enrolment.participant_id is not None
    design = enrolment.frozen_design
    now = timezone.now()
    trials: list[Trial] = []
    songs = _least_covered(enrolment, count, but={trial.song_id for trial in earlier})
    for song, stimulus in zip(songs, freeze(songs, notated=design.is_voice), strict=True):
        trial = Trial(
            participant_id=enrolment.participant_id,
            study_id=enrolment.study_id,
            song=song,
            stimulus=stimulus,
            position=len(earlier) + len(trials) + 1,
            first_step=first_step,
            steps=trial_steps(design, has_sound=stimulus.has_sound),
            counts_until=now if enrolment.preview else now + RESERVATION,
        )
        trials.append(trial)
        first_step = trial.end_step
    insert(trials)
    return trials


def reservation_is_ageing(trial: Trial, now: datetime) -> bool:
    return trial.counts_until is not None and trial.counts_until < now + RESERVATION * 0.75


def _least_covered(enrolment: Enrolment, count: int, *, but: set[int]) -> list[Song]:
    usable = usable_songs(enrolment.frozen_design) - but
    coverage = coverage_of(enrolment.study_id, to_deal=count)
    chosen = heapq.nsmallest(count, usable, key=lambda pk: (coverage.trials[pk], random.random()))
    if not enrolment.preview:
        coverage.add(chosen)
    return sorted(_songs_among(chosen), key=lambda song: chosen.index(song.pk))


@Prepared
def _songs_among(keys: list[int]) -> QuerySet[Song]:
    return Song.objects.filter(pk__in=keys)
