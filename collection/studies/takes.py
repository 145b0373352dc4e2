"""Placing a take in its study, whatever has happened to its song since it was dealt."""

from importlib.metadata import version
from typing import Any, NamedTuple

from django.db.models import QuerySet
from rest_framework.exceptions import ValidationError

from collection.api.errors import Conflict
from collection.models import Enrolment, Song, Task, Trial
from collection.prepared import Prepared
from collection.tasks.flags import add_flag
from collection.tasks.storing import store_new_tasks, store_task

VERSION = version("qbtserver")


class Take(NamedTuple):
    """A participant's own task, and the position of the trial that it claims to be for."""

    task: Task
    enrolment: Enrolment
    position: int | None


def receive_take(take: Take) -> tuple[Task, bool]:
    """Return the stored task, and whether it is new."""
    _place_in_sessions([take])
    return _store_in_trial(take.task) if take.task.trial_id else store_in_study(take.task)


def receive_new_takes(takes: list[Take]) -> None:
    """All or none. If one is not new, or does not fit, `receive_take` can say why."""
    _place_in_sessions(takes)
    for take in takes:
        if not take.task.trial_id:
            _place_in_study(take.task)
    store_new_tasks([take.task for take in takes])


def store_in_study(task: Task) -> tuple[Task, bool]:
    """Store a task that belongs to no trial. Its song must be one of the study's."""
    try:
        _place_in_study(task)
    except ValidationError:
        # It may have been stored before its song left the study.
        if stored := Task.objects.filter(upload_id=task.upload_id, digest=task.digest).first():
            return stored, False
        raise
    return store_task(task)


def _store_in_trial(task: Task) -> tuple[Task, bool]:
    try:
        return store_task(task)
    except Conflict:
        for first in Task.objects.filter(trial=task.trial_id, with_music=task.with_music):
            add_flag(first, "second_take")
            Task.objects.filter(pk=first.pk).update(flags=first.flags)
        raise
    except ValidationError:
        # The song was renamed in the instant since the trial was read.
        task.pk, task.song_id = None, Song.objects.get(trials=task.trial_id).song_title
        return store_task(task)


def _place_in_sessions(takes: list[Take]) -> None:
    """The server's record overrules what the device says."""
    participants = [take.enrolment.participant_id for take in takes]
    found = _trials_at(participants, [take.position for take in takes])
    trials = {(participant, position): rest for participant, position, *rest in found}
    for task, enrolment, position in takes:
        if position is not None and task.with_music is None:
            raise ValidationError({"with_music": "A trial's take needs its memory condition."})
        task.session_id, task.experimenter_id = enrolment.session_id, enrolment.experimenter_id
        if trial := trials.get((enrolment.participant_id, position)):
            task.trial_id, task.song_id, lyrics, plays = trial
            task.task_order = position
            task.cue, task.plays, task.version_number = _cue(lyrics), plays, VERSION
            if task.with_music == Task.Memory.LONG_TERM and plays:
                add_flag(task, "heard_first")
            elif plays > 1:
                add_flag(task, "replayed")


def _place_in_study(task: Task) -> None:
    found = _lyrics_in_study.first(task.study_id, task.song_title)
    if found is None:
        raise ValidationError({"song_title": "The study has no song with this title."})
    task.cue = _cue(*found)


@Prepared
def _trials_at(participants: list[int], positions: list[int]) -> QuerySet[Trial, tuple[Any, ...]]:
    trials = Trial.objects.filter(participant__in=participants, position__in=positions)
    return trials.values_list(
        "participant", "position", "pk", "song__song_title", "stimulus__lyrics", "plays"
    )


@Prepared
def _lyrics_in_study(study: int, title: str) -> QuerySet[Song, tuple[str]]:
    return Song.objects.filter(studies=study, song_title=title).values_list("lyrics")


def _cue(lyrics: str) -> str:
    return Task.Cue.LYRICS if lyrics.strip() else Task.Cue.TITLE
