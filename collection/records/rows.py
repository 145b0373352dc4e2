"""A record of a participant or a task, from the client or a file, as an unsaved row."""

import hashlib
from typing import Any

from rest_framework.exceptions import ValidationError

from collection.api.errors import problems
from collection.models import Participant, RefusedUpload, Task
from collection.records.names import read_title
from collection.records.taps import read_taps
from collection.records.values import Fields, Remarks, read_columns
from collection.tasks.storing import build_task

Hand = Participant.Handedness
APP_HANDEDNESS = {0: Hand.LEFT, -1: Hand.BOTH, 1: Hand.RIGHT}
TASK_COLUMNS = (
    "version_number",
    "session_id",
    "experimenter_id",
    "task_order",
    "device_type",
    "song_familiarity",
    "with_music",
    "audio_helpful",
    "cue",
    "pad_width",
    "pad_height",
    "pointer_type",
    "clock_step_ms",
    "input_lag_ms",
)


def read_answers(fields: Fields, remarks: Remarks, *, app_codes: bool) -> dict[str, Any]:
    answers = read_columns(Participant, Participant.QUESTIONS, fields, remarks)
    if not app_codes:
        return answers
    if "handedness" in answers:
        answers["handedness"] = APP_HANDEDNESS[answers["handedness"]]
    return {name: answer for name, answer in answers.items() if answer not in ("", "(null)")}


def answers_of(participant: Participant) -> dict[str, object]:
    answers = {name: getattr(participant, name) for name in Participant.QUESTIONS}
    return {name: answer for name, answer in answers.items() if answer is not None}


def read_task(
    participant: Participant, fields: Fields, remarks: Remarks, *, from_app: bool
) -> Task | None:
    """None if its presses cannot be read, as storing it would pass it off as a skipped task.

    Its id follows from its content, so a replay has the same one.
    """
    taps = read_taps(fields, remarks)
    if taps is None:
        return None
    sent = read_columns(Task, TASK_COLUMNS, fields, remarks) | taps
    if from_app and sent.get("with_music") == 1 and sent.get("song_familiarity") == 0:
        del sent["song_familiarity"]  # The client's way of saying that it did not ask.
    sent |= {"upload_id": "record", "song_title": read_title(fields, remarks)}
    task = _build_with_what_is_valid(participant, sent, remarks)
    if task:
        task.upload_id = f"record:{task.digest}"
    return task


def _build_with_what_is_valid(
    participant: Participant, sent: dict[str, Any], remarks: Remarks
) -> Task | None:
    try:
        return build_task(participant, sent)
    except ValidationError as error:
        faults = {problem["field"]: problem["message"] for problem in problems(error.detail)}
    remarks.losses += [f"{name}: {message}" for name, message in faults.items()]
    if not faults.keys() <= sent.keys() - {"tap_data", "song_title"}:
        return None
    rest = {name: value for name, value in sent.items() if name not in faults}
    return _build_with_what_is_valid(participant, rest, remarks)


def kept_aside(participant: Participant, path: str, body: bytes, remarks: Remarks) -> RefusedUpload:
    """It belongs to the participant, so erasing them erases it. Save it with `ignore_conflicts`."""
    return RefusedUpload(
        participant=participant,
        step=0,
        path=path,
        status=200,
        reason=str(remarks),
        content_type="text/plain",
        body=body,
        digest=hashlib.sha256(body).hexdigest(),
    )
