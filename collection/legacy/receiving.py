"""Storing what the client posts. Requests come in any order, and may come again."""

from django.db import transaction

from collection.legacy.bodies import TASK_KEYS, USER_KEYS, parse_body
from collection.legacy.placeholders import participant_for, song_for
from collection.models import Participant, RefusedUpload, Study, Task
from collection.records.names import read_user_id
from collection.records.rows import answers_of, kept_aside, read_answers, read_task
from collection.records.values import Remarks
from collection.tasks.storing import store_task


@transaction.atomic
def receive_user(study: Study, body: bytes) -> None:
    fields, problems = parse_body(body, USER_KEYS)
    remarks = Remarks(losses=problems)
    participant = _claim(study, read_user_id(fields, remarks))
    if participant is None:
        return
    answers = read_answers(fields, remarks, app_codes=True)
    if not answers_of(participant):
        Participant.objects.filter(pk=participant.pk).update(**answers)
    elif answers_of(participant) != answers:
        remarks.losses.append("This participant has already sent other answers, which are kept.")
    _keep_if_remarked(participant, "record/userInfo", body, remarks)


@transaction.atomic
def receive_task(study: Study, body: bytes) -> None:
    fields, problems = parse_body(body, TASK_KEYS)
    remarks = Remarks(losses=problems)
    participant = _claim(study, read_user_id(fields, remarks))
    if participant is None:
        return
    task = read_task(participant, fields, remarks, from_app=True)
    if task and not Task.objects.filter(upload_id=task.upload_id).exists():
        task.song = song_for(study, task.song_title)
        store_task(task)
    _keep_if_remarked(participant, "record/taskInfo", body, remarks)


def _claim(study: Study, user_id: str) -> Participant | None:
    # An offline session arrives all at once. Its requests take turns here, so that they agree on
    # their placeholders; on SQLite, the transaction has already seen to that.
    Study.objects.select_for_update(no_key=True).get(pk=study.pk)
    return participant_for(study, user_id)


def _keep_if_remarked(participant: Participant, path: str, body: bytes, remarks: Remarks) -> None:
    if remarks:
        upload = kept_aside(participant, path, body, remarks)
        RefusedUpload.objects.bulk_create([upload], ignore_conflicts=True)
