"""The express lane, for the takes, ratings and progress reports that make up most of a study.

Those that arrive while the lane is busy are its next batch, and share their queries and a commit.
So nobody waits for company, and the busier the server, the less each request costs. Only what
succeeds is answered here. The rest goes the ordinary way, to the view that can say what is wrong.
"""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from django import db
from rest_framework.exceptions import APIException

from collection.api.authentication import enrolments_with
from collection.api.batches import Call, Handler, Reply
from collection.models import Enrolment
from qbtserver.limits.counting import seconds_to_wait
from qbtserver.serving.express_http import ROUTES, ExpressRequest
from qbtserver.serving.priority import right_of_way

MAX_BATCH = 64

log = logging.getLogger(__name__)


class Waiting(NamedTuple):
    request: ExpressRequest
    finish: Callable[[Reply | None], None]  # Given None, it sends the request the ordinary way.


class ExpressLane:
    """Belongs to a worker's event loop. `defer` calls a function there, from another thread."""

    def __init__(self, defer: Callable[..., None]) -> None:
        self._defer = defer
        self._thread = ThreadPoolExecutor(1)
        self._waiting: list[Waiting] = []
        self._busy = False

    def add(self, waiting: Waiting) -> None:
        self._waiting.append(waiting)

    def start_batch(self) -> None:
        if self._waiting and not self._busy:
            batch, self._waiting = self._waiting[:MAX_BATCH], self._waiting[MAX_BATCH:]
            self._busy = True
            self._thread.submit(self._run, batch).add_done_callback(self._become_free)

    def _run(self, batch: list[Waiting]) -> None:
        for handler in ROUTES:
            if alike := [each for each in batch if each.request.handler is handler]:
                replies = answer_together(handler, [each.request for each in alike])
                self._defer(_finish, alike, replies)

    def _become_free(self, _future: Any) -> None:
        self._defer(setattr, self, "_busy", False)


def answer_together(handler: Handler, requests: list[ExpressRequest]) -> list[Reply | None]:
    """A reply to each request, or None where it is for the view to answer."""
    try:
        with right_of_way():
            enrolments = enrolments_with([request.token for request in requests])
            calls = list(map(_call, requests, enrolments))
            replies = iter(handler([call for call in calls if call]))
            return [next(replies) if call else None for call in calls]
    except (APIException, db.IntegrityError):
        pass
    except (db.Error, OSError):
        db.connection.close()  # The views will meet the same outage, and report it.
    except Exception:
        log.exception("A batch failed, and its requests go the ordinary way.")
    return [None] * len(requests)


def _call(request: ExpressRequest, enrolment: Enrolment | None) -> Call | None:
    """None for all but a participant who has a session, and is within their rate limit."""
    if enrolment is None or enrolment.participant is None or enrolment.design_id is None:
        return None
    user_id = enrolment.participant.user_id
    if seconds_to_wait("participant", user_id):
        return None
    return Call(enrolment, user_id, request.body, request.upload_id)


def _finish(answered: list[Waiting], replies: list[Reply | None]) -> None:
    for waiting, reply in zip(answered, replies, strict=True):
        waiting.finish(reply)
