"""Placing a take in its study, whatever has happened to its song since it was dealt."""

from importlib.metadata import version

from django.db.models import F
from rest_framework.exceptions import ValidationError

from collection.api.errors import Conflict
from collection.models import Enrolment, Song, Task, Trial
from collection.tasks.flags import add_flag
from collection.tasks.storing import store_task

VERSION = version("qbtserver")


def receive_take(task: Task, enrolment: Enrolment, position: int | None) -> tuple[Task, bool]:
    """Store a participant's own task. The server's record overrules what the device says."""
    task.session_id = enrolment.session_id
    task.experimenter_id = enrolment.experimenter_id
    if position is not None and task.with_music is None:
        raise ValidationError({"with_music": "A trial's take needs its memory condition."})
    trials = Trial.objects.filter(participant=enrolment.participant_id).annotate(
        title_now=F("song__song_title"), lyrics_shown=F("stimulus__lyrics")
    )
    if position is not None and (trial := trials.filter(position=position).first()):
        return _store_in_trial(task, trial, trial.title_now, trial.lyrics_shown)
    return store_in_study(task)


def store_in_study(task: Task) -> tuple[Task, bool]:
    """Store a task that belongs to no trial. Its song must be one of the study's."""
    songs = Song.objects.filter(song_title=task.song_title, studies=task.study_id)
    for lyrics in songs.values_list("lyrics", flat=True):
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


def _cue(lyrics: str) -> str:
    return Task.Cue.LYRICS if lyrics.strip() else Task.Cue.TITLE
