"""The three requests that participants send all the time, answered many at once.

Each function does for a batch what the view does for one request, with one wait for the disk. It
explains nothing: if any call is amiss it raises, and each is then for its view to answer. All three
requests may be repeated, so that is always safe.
"""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any, NamedTuple

from collection.api.session import read_report
from collection.api.tasks import read_take, receipt_for
from collection.models import Enrolment
from collection.studies.progress import advance
from collection.studies.takes import receive_new_takes
from collection.tasks.rating import rate_tasks, read_rating


class Call(NamedTuple):
    enrolment: Enrolment
    user_id: str
    body: dict[str, Any]
    upload_id: str  # Of the task that the path names, if it names one.


class Reply(NamedTuple):
    status: HTTPStatus
    body: dict[str, Any] | None = None


Handler = Callable[[list[Call]], list[Reply]]


def add_tasks(calls: list[Call]) -> list[Reply]:
    takes = [read_take(call.enrolment, call.body) for call in calls]
    receive_new_takes(takes)
    return [Reply(HTTPStatus.CREATED, receipt_for(take.task)) for take in takes]


def add_ratings(calls: list[Call]) -> list[Reply]:
    ratings = [read_rating(call.user_id, call.upload_id, call.body) for call in calls]
    return [Reply(HTTPStatus.OK, stored) for stored in rate_tasks(ratings)]


def add_progress(calls: list[Call]) -> list[Reply]:
    advance([read_report(call.enrolment, call.body) for call in calls])
    return [Reply(HTTPStatus.NO_CONTENT)] * len(calls)
