"""Storing a sung take exactly once, and noting what a singer declines."""

import hashlib
import json
import secrets
from typing import Any

from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone
from rest_framework.exceptions import PermissionDenied, ValidationError

from collection.api.errors import Conflict
from collection.formats.audio import CONTENT_TYPES
from collection.formats.errors import FormatError
from collection.formats.recording import describe_recording
from collection.legacy.placeholders import song_for
from collection.models import Decline, Enrolment, Task, Trial, VoiceTake
from collection.studies.outline import find_step, outline, trials_of
from collection.studies.progress import Report, advance, lock
from collection.studies.steps import RECORDINGS, Part, name_of
from collection.studies.takes import VERSION, store_in_study
from collection.tasks.storing import build_task, store_task

MAX_SECONDS = 60
LEAST_RATE = 44_100

TASK_FIELDS = ("upload_id", "song_title", "device_type")
VOICE_FIELDS = ("step", "method", "articulation", "passage", "voice_processing")


def receive_recording(enrolment: Enrolment, form: dict[str, Any]) -> tuple[Task, bool]:
    """`form` is a validated `RecordingInput`. Returns the task and whether it is new."""
    assert enrolment.participant is not None
    if not enrolment.voice_consent:
        raise PermissionDenied("This participant has not agreed to be recorded.")
    sound = form["file"].read()
    take = VoiceTake(**{name: form[name] for name in VOICE_FIELDS})
    suffix = _examine(take, sound)

    sent = {name: form[name] for name in TASK_FIELDS}
    task = build_task(enrolment.participant, sent | {"with_music": None, "tap_data": []})
    details = json.dumps([task.digest, *(form[name] for name in VOICE_FIELDS)])
    task.digest = hashlib.blake2b(details.encode() + sound, digest_size=16).hexdigest()
    task.sung, task.version_number = True, VERSION
    task.session_id, task.experimenter_id = enrolment.session_id, enrolment.experimenter_id

    # The file comes first, so that no row ever lacks its sound.
    take.file.save(secrets.token_hex(16) + suffix, ContentFile(sound), save=False)
    created = False
    try:
        task, created = _store(enrolment, task, take)
    finally:
        if not created:
            take.file.delete(save=False)
    return task, created


@transaction.atomic
def decline(enrolment: Enrolment, step: int) -> None:
    """A declined song is replaced by another. A declined recording is just left out."""
    enrolment = lock(enrolment)
    part, name = _step_at(enrolment, step, ("theme", *RECORDINGS))
    trial = part if isinstance(part, Trial) else None
    _, is_new = Decline.objects.get_or_create(
        participant_id=enrolment.participant_id,
        step=step,
        defaults={"step_name": name, "trial": trial},
    )
    if is_new and name == "theme" and trial and not trial.finished_at:
        # Finished, but never to count as coverage.
        trial.finished_at = trial.counts_until = timezone.now()
        trial.save(update_fields=["finished_at", "counts_until"])
        enrolment.planned_trials += 1
        enrolment.save(update_fields=["planned_trials"])
        advance([Report(enrolment.pk, trial.end_step)])


def _examine(take: VoiceTake, sound: bytes) -> str:
    """Fill in what the file is like, and return the suffix that suits it."""
    try:
        found = describe_recording(sound, max_seconds=MAX_SECONDS)
    except FormatError as error:
        raise ValidationError({"file": str(error)}) from None
    if not found.lossless or found.rate < LEAST_RATE:
        raise ValidationError({"file": "Record losslessly (WAV or FLAC), at 44.1 kHz or more."})
    suffix = f".{found.container}"
    take.content_type = CONTENT_TYPES[suffix]
    take.sample_rate, take.seconds = found.rate, found.seconds
    return suffix


@transaction.atomic
def _store(enrolment: Enrolment, task: Task, take: VoiceTake) -> tuple[Task, bool]:
    enrolment = lock(enrolment)
    if stored := Task.objects.filter(upload_id=task.upload_id, digest=task.digest).first():
        return stored, False
    if take.step is None:
        task, created = store_in_study(task)
    else:
        _place(enrolment, task, take, take.step)
        task, created = store_task(task)
    take.task = task
    take.save(force_insert=True)
    return task, created


def _place(enrolment: Enrolment, task: Task, take: VoiceTake, step: int) -> None:
    """The step decides the song and the way to sing it, unless it leaves them to the singer."""
    part, name = _step_at(enrolment, step, RECORDINGS)
    if VoiceTake.objects.filter(task__user=task.user, step=step).exists():
        raise Conflict({"step": "This step already has its recording."})
    if isinstance(part, Trial):
        task.trial, task.song = part, part.song
        task.task_order, task.plays = part.position, part.plays
        _, take.method, take.articulation = name.split(":")
    else:
        study = enrolment.study
        listed = study.songs.filter(song_title__iexact=task.song_title).first()
        task.song = listed or song_for(study, task.song_title)
        task.task_order = enrolment.planned_trials + part.position
        take.part = VoiceTake.Part.OWN_CHOICE


def _step_at(enrolment: Enrolment, number: int, names: tuple[str, ...]) -> tuple[Part | Trial, str]:
    found = find_step(outline(enrolment, trials_of([enrolment.participant_id])), number)
    if found is None or name_of(found[1]) not in names:
        raise ValidationError({"step": "Nothing is sung at this step of the session."})
    return found
