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


def usable_songs(study: Study, design: DesignVersion) -> QuerySet[Song]:
    if design.conditions != Study.Conditions.SHORT_TERM and not design.is_voice:
        return study.songs.all()
    has_melody = Exists(Melody.objects.filter(song=OuterRef("pk"), in_use=True))
    return study.songs.filter(Q(recording__isnull=False) | has_melody)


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
    usable = usable_songs(enrolment.study, enrolment.frozen_design).values_list("pk", flat=True)
    coverage = coverage_of(enrolment.study_id, to_deal=count)
    chosen = heapq.nsmallest(
        count, set(usable) - but, key=lambda song: (coverage.trials[song], random.random())
    )
    if not enrolment.preview:
        coverage.add(chosen)
    return [song for (song,) in _song.each([(pk,) for pk in chosen])]


@Prepared
def _song(pk: int) -> QuerySet[Song]:
    return Song.objects.filter(pk=pk)
