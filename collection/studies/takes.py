"""Placing a take in its study, whatever has happened to its song since it was dealt."""

from importlib.metadata import version
from typing import Any

from django.db.models import F, QuerySet
from rest_framework.exceptions import ValidationError

from collection.api.errors import Conflict
from collection.models import Enrolment, Song, Task, Trial
from collection.prepared import Prepared
from collection.tasks.flags import add_flag
from collection.tasks.storing import store_task

VERSION = version("qbtserver")


def receive_take(task: Task, enrolment: Enrolment, position: int | None) -> tuple[Task, bool]:
    """Store a participant's own task. The server's record overrules what the device says."""
    task.session_id = enrolment.session_id
    task.experimenter_id = enrolment.experimenter_id
    if position is not None and task.with_music is None:
        raise ValidationError({"with_music": "A trial's take needs its memory condition."})
    if position is not None and (trial := _trial_at.first(enrolment.participant_id, position)):
        return _store_in_trial(task, trial, trial.title_now, trial.lyrics_shown)
    return store_in_study(task)


def store_in_study(task: Task) -> tuple[Task, bool]:
    """Store a task that belongs to no trial. Its song must be one of the study's."""
    for (lyrics,) in _lyrics_in_study(task.study_id, task.song_title):
        task.cue = _cue(lyrics)
        return store_task(task)
    if stored := Task.objects.filter(upload_id=task.upload_id, digest=task.digest).first():
        return stored, False
    raise ValidationError({"song_title": "The study has no song with this title."})


def _store_in_trial(task: Task, trial: Trial, title: str, lyrics: str) -> tuple[Task, bool]:
    task.trial, task.song_id, task.task_order = trial, title, trial.position
    task.cue, task.plays, task.version_number = _cue(lyrics), trial.plays, VERSION
    if task.with_music == Task.Memory.LONG_TERM and trial.plays:
        add_flag(task, "heard_first")
    elif trial.plays > 1:
        add_flag(task, "replayed")
    try:
        return store_task(task)
    except Conflict:
        for first in trial.tasks.filter(with_music=task.with_music):
            add_flag(first, "second_take")
            Task.objects.filter(pk=first.pk).update(flags=first.flags)
        raise
    except ValidationError:
        # The song was renamed in the instant since the trial was read.
        task.pk, task.song_id = None, Song.objects.get(pk=trial.song_id).song_title
        return store_task(task)


@Prepared
def _trial_at(participant: int, position: int) -> QuerySet[Any]:
    return Trial.objects.filter(participant=participant, position=position).annotate(
        title_now=F("song__song_title"), lyrics_shown=F("stimulus__lyrics")
    )


@Prepared
def _lyrics_in_study(study: int, title: str) -> QuerySet[Song, tuple[str]]:
    return Song.objects.filter(studies=study, song_title=title).values_list("lyrics")


def _cue(lyrics: str) -> str:
    return Task.Cue.LYRICS if lyrics.strip() else Task.Cue.TITLE
