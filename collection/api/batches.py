"""The three requests that participants send all the time, answered many at once.

Each function does for a batch what the view does for one request, with one wait for the disk. It
explains nothing: if any call is amiss it raises, and each is then for its view to answer. All three
requests may be repeated, so that is always safe.
"""

from http import HTTPStatus
from typing import Any, NamedTuple

from collection.api.session_schemas import ProgressInput
from collection.api.tasks import read_take, receipt_for
from collection.database import write_transaction
from collection.models import Enrolment, Participant
from collection.studies.progress import advance
from collection.studies.takes import receive_new_takes
from collection.tasks.rating import rate_tasks, read_rating

_progress_input = ProgressInput()


class Call(NamedTuple):
    enrolment: Enrolment
    participant: Participant
    body: dict[str, Any]
    upload_id: str  # Of the task that the path names, if it names one.


class Reply(NamedTuple):
    status: HTTPStatus
    body: dict[str, Any] | None = None


def add_tasks(calls: list[Call]) -> list[Reply]:
    takes = [read_take(call.enrolment, call.body) for call in calls]
    receive_new_takes(takes)
    return [Reply(HTTPStatus.CREATED, receipt_for(take.task)) for take in takes]


def add_ratings(calls: list[Call]) -> list[Reply]:
    ratings = [read_rating(call.participant.user_id, call.upload_id, call.body) for call in calls]
    return [Reply(HTTPStatus.OK, stored) for stored in rate_tasks(ratings)]


def add_progress(calls: list[Call]) -> list[Reply]:
    reports = [_progress_input.run_validation(call.body) for call in calls]
    with write_transaction():
        for call, report in zip(calls, reports, strict=True):
            advance(call.enrolment, **report)
    return [Reply(HTTPStatus.NO_CONTENT)] * len(calls)
