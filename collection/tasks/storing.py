"""Storing a task exactly once."""

import hashlib
from typing import Any

import orjson
from django.db import IntegrityError
from rest_framework.exceptions import ValidationError

from collection.api.errors import Conflict
from collection.database import write_statement
from collection.models import Participant, Task
from collection.prepared import insert
from collection.tasks.flags import flag_copies, flags_of, rhythm_digest
from collection.tasks.validation import TaskInput

# Building a serializer's fields costs more than validating with them, and validating is stateless.
_task_input = TaskInput()


def build_task(participant: Participant, sent: Any) -> Task:
    """Validate what a client or a file sent, and return it as an unsaved row."""
    content = _task_input.run_validation(sent)
    if content.pop("user_id", participant.user_id) != participant.user_id:
        raise ValidationError({"user_id": "This task belongs to another participant."})
    fingerprint = orjson.dumps([participant.user_id, content], option=orjson.OPT_SORT_KEYS)
    task = Task(
        song_id=content.pop("song_title"),
        user=participant,
        study_id=participant.study_id,
        preview=participant.preview,
        tap_count=len(content["tap_data"]),
        digest=hashlib.blake2b(fingerprint, digest_size=16).hexdigest(),
        **content,
    )
    task.rhythm_digest = rhythm_digest(task.tap_data)
    task.flags = " ".join(flags_of(task))
    return task


def store_task(task: Task) -> tuple[Task, bool]:
    """Return the stored row and whether it is new. Outside a transaction, it is then on disk."""
    try:
        store_new_tasks([task])
    except IntegrityError:
        stored = Task.objects.filter(upload_id=task.upload_id).first()
        if stored is None and task.trial:
            stored = task.trial.tasks.filter(with_music=task.with_music).first()
        if stored is None:
            raise ValidationError({"song_title": "No song has this title."}) from None
        if stored.upload_id != task.upload_id:
            raise Conflict({"trial": "This trial already has its take."}) from None
        if stored.digest != task.digest:
            raise Conflict({"upload_id": "A task with other content has this id."}) from None
        return stored, False
    return task, True


def store_new_tasks(tasks: list[Task]) -> None:
    """All or none. One that is already stored is an IntegrityError."""
    flag_copies(tasks)
    with write_statement():
        insert(tasks)
