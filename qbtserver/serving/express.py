"""The express way for takes, ratings and progress reports, which are most of a study's requests.

Those that arrive while a worker is busy make its next batch, and share their queries and a commit,
so the busier the server, the less each costs. Nobody waits for company. Only a participant's request
that succeeds is answered here. Anything else goes the ordinary way, through Django to its view.
"""

import logging
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import orjson
from django import db
from django.conf import settings
from gunicorn.util import http_date
from gunicorn_h1c import ParseError, parse_request
from rest_framework.exceptions import APIException

from collection.api.authentication import enrolments_with
from collection.api.batches import Call, Reply, add_progress, add_ratings, add_tasks
from collection.models import Enrolment
from qbtserver.limits.counting import seconds_to_wait
from qbtserver.serving.priority import right_of_way

Handler = Callable[[list[Call]], list[Reply]]

ROUTES: dict[Handler, re.Pattern[bytes]] = {
    add_tasks: re.compile(rb"POST /api/v1/tasks() "),
    add_ratings: re.compile(rb"PATCH /api/v1/tasks/([\w:-]+) "),
    add_progress: re.compile(rb"POST /api/v1/session/progress() "),
}
BEARER = re.compile(rb"Bearer ([\w-]+)")
MAX_BYTES = 2**16  # About a thousand taps.

log = logging.getLogger(__name__)


class ExpressRequest(NamedTuple):
    handler: Handler
    upload_id: str
    token: str
    body: dict[str, Any]
    keep_alive: bool


def read_express(received: bytearray) -> ExpressRequest | None:
    """None unless these bytes are exactly one plain request for one of the routes."""
    for handler, pattern in ROUTES.items():
        if len(received) <= MAX_BYTES and (route := pattern.match(received)):
            try:
                return _read(bytes(received), handler, route[1].decode())
            except (ParseError, orjson.JSONDecodeError):
                return None
    return None


def answer_together(requests: list[ExpressRequest]) -> list[bytes | None]:
    """For requests of one handler: the response to each, or None if it must go the ordinary way."""
    try:
        with right_of_way():
            replies = _replies(requests)
    except (APIException, db.IntegrityError):
        replies = {}
    except Exception as error:
        # Each view will meet the same trouble, and report it.
        log.debug("A batch failed: %r", error)
        db.connection.close()
        replies = {}
    return [
        _response(replies[number], request.keep_alive) if number in replies else None
        for number, request in enumerate(requests)
    ]


def _read(received: bytes, handler: Handler, upload_id: str) -> ExpressRequest | None:
    head = parse_request(received)
    headers = {name.lower(): value for name, value in head["headers"]}
    content = received[head["consumed"] :]
    bearer = BEARER.fullmatch(headers.get(b"authorization", b""))
    plain = (
        len(headers) == len(head["headers"])
        and headers.get(b"content-type") == b"application/json"
        and headers.get(b"content-length") == b"%d" % len(content)
        and (headers.get(b"x-forwarded-proto") == b"https" or not settings.DOMAIN)
    )
    if not (bearer and plain and isinstance(body := orjson.loads(content), dict)):
        return None
    keep_alive = head["minor_version"] == 1 and headers.get(b"connection", b"").lower() != b"close"
    return ExpressRequest(handler, upload_id, bearer[1].decode(), body, keep_alive)


def _replies(requests: list[ExpressRequest]) -> dict[int, Reply]:
    enrolments = enrolments_with([request.token for request in requests])
    calls = {
        number: call
        for number, request in enumerate(requests)
        if (call := _call(request, enrolments[number]))
    }
    replies = requests[0].handler(list(calls.values())) if calls else []
    return dict(zip(calls, replies, strict=True))


def _call(request: ExpressRequest, enrolment: Enrolment | None) -> Call | None:
    if enrolment is None or enrolment.participant is None or enrolment.design_id is None:
        return None
    if seconds_to_wait("participant", enrolment.participant.user_id):
        return None
    return Call(enrolment, enrolment.participant, request.body, request.upload_id)


def _response(reply: Reply, keep_alive: bool) -> bytes:
    content = b"" if reply.body is None else orjson.dumps(reply.body)
    lines = [
        f"HTTP/1.1 {reply.status.value} {reply.status.phrase}",
        f"Date: {http_date()}",
        f"Connection: {'keep-alive' if keep_alive else 'close'}",
        "X-Content-Type-Options: nosniff",
    ]
    if content:
        lines += ["Content-Type: application/json", f"Content-Length: {len(content)}"]
    return "\r\n".join([*lines, "", ""]).encode() + content
