"""Choosing each participant's songs so that all are covered equally, even as people drop out.

Songs are dealt a few at a time, the least covered first and ties at random. A trial counts as
coverage once it is finished, and until then only for as long as its participant keeps going.
"""

import hashlib
import heapq
import json
import random
from datetime import timedelta
from operator import attrgetter

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from collection.models import DesignVersion, Enrolment, Melody, Song, Stimulus, Study, Trial
from collection.prepared import Prepared, insert
from collection.studies.steps import trial_steps

RESERVATION = timedelta(minutes=20)


def usable_songs(study: Study, design: DesignVersion) -> QuerySet[Song]:
    if design.conditions != Study.Conditions.SHORT_TERM and not design.is_voice:
        return study.songs.all()
    has_melody = Exists(Melody.objects.filter(song=OuterRef("pk"), in_use=True))
    return study.songs.filter(Q(recording__isnull=False) | has_melody)


def deal(enrolment: Enrolment, count: int, *, position: int, first_step: int) -> list[Trial]:
    """Add up to `count` trials, of which the first has this position and first step."""
    assert enrolment.participant_id is not None
    design = enrolment.frozen_design
    now = timezone.now()
    trials = []
    songs = _least_covered(enrolment, count)
    # In one order for everyone, or two first deals could each wait for the other's new row.
    stimuli = {
        song: freeze(song, notated=design.is_voice) for song in sorted(songs, key=attrgetter("pk"))
    }
    for song in songs:
        stimulus = stimuli[song]
        trial = Trial(
            participant_id=enrolment.participant_id,
            study_id=enrolment.study_id,
            song=song,
            stimulus=stimulus,
            position=position,
            first_step=first_step,
            steps=trial_steps(design, has_sound=stimulus.has_sound),
            counts_until=now if enrolment.preview else now + RESERVATION,
        )
        insert(trial)
        trials.append(trial)
        position, first_step = position + 1, trial.end_step
    return trials


def renew_reservations(trials: list[Trial]) -> None:
    now = timezone.now()
    due = [t.pk for t in trials if t.counts_until and t.counts_until < now + RESERVATION * 0.75]
    if due:
        Trial.objects.filter(pk__in=due).update(counts_until=now + RESERVATION)


def freeze(song: Song, *, notated: bool) -> Stimulus:
    melody = song.ground_truth() if notated or not song.recording_id else None
    notes = bytes(melody.packed_notes) if melody else None
    shown = {
        "song_id": song.pk,
        "title": song.song_title,
        "artist": song.artist,
        "year": song.year,
        "lyrics": song.lyrics.strip(),
        "recording_id": song.recording_id,
        "score_image": song.score_image.name if notated else "",
    }
    digest = hashlib.sha256(json.dumps(shown).encode() + (notes or b"")).hexdigest()
    if stimulus := _stimulus_with.first(digest):
        return stimulus
    defaults = shown | {"packed_notes": notes}
    return Stimulus.objects.get_or_create(digest=digest, defaults=defaults)[0]


@Prepared
def _stimulus_with(digest: str) -> QuerySet[Stimulus]:
    return Stimulus.objects.filter(digest=digest)


def _least_covered(enrolment: Enrolment, count: int) -> list[Song]:
    dealt = Trial.objects.filter(participant=enrolment.participant_id).values("song")
    candidates = usable_songs(enrolment.study, enrolment.frozen_design).exclude(pk__in=dealt)
    counting = Q(counts_until=None) | Q(counts_until__gt=timezone.now())
    covered = dict(
        enrolment.study.trials.filter(counting).values_list("song").annotate(trials=Count("*"))
    )
    chosen = heapq.nsmallest(
        count,
        candidates.values_list("pk", flat=True),
        key=lambda song: (covered.get(song, 0), random.random()),
    )
    songs = Song.objects.in_bulk(chosen)
    return [songs[pk] for pk in chosen]
