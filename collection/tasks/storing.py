"""Storing a task exactly once, and the rating that follows it."""

import hashlib
import json
from typing import Any

from django.db import IntegrityError, connection
from django.db.models import QuerySet
from rest_framework.exceptions import ValidationError

from collection.api.errors import Conflict
from collection.group_commit import group_committed
from collection.models import Participant, Task
from collection.prepared import Prepared, insert, update
from collection.tasks.flags import add_flag, flags_of, is_copy, rhythm_digest
from collection.tasks.validation import RATINGS, RatingInput, TaskInput

# Building a serializer's fields costs more than validating with them, and validating is stateless.
_task_input = TaskInput()
_rating_input = RatingInput()


def build_task(participant: Participant, sent: Any) -> Task:
    """Validate what a client or a file sent, and return it as an unsaved row."""
    content = _task_input.run_validation(sent)
    if content.pop("user_id", participant.user_id) != participant.user_id:
        raise ValidationError({"user_id": "This task belongs to another participant."})
    fingerprint = json.dumps([participant.user_id, content], sort_keys=True).encode()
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
    if is_copy(task):
        add_flag(task, "copy")
    try:
        _insert_task(task)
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


def rate_task(task: Task, sent: Any) -> None:
    """Fill in ratings that are still empty. Sending the same one again is harmless."""
    _keep_ratings(task, _rating_input.run_validation(sent))


def _insert_task(task: Task) -> None:
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        insert(task)  # One statement is atomic, and saves two trips to the database.
    else:
        group_committed(insert)(task)


@group_committed
def _keep_ratings(task: Task, ratings: dict[str, Any]) -> None:
    # There is no row if the participant has just withdrawn.
    for stored in _locked_ratings(task.pk):
        for name, old in zip(RATINGS, stored, strict=True):
            new = ratings.get(name)
            if None not in (old, new) and old != new:
                raise Conflict({name: "This task already has another rating."})
            setattr(task, name, old if new is None else new)
        update(task, *RATINGS)


@Prepared
def _locked_ratings(pk: int) -> QuerySet[Task, tuple[Any, ...]]:
    return Task.objects.select_for_update().filter(pk=pk).values_list(*RATINGS)
