"""The little HTTP that the express lane speaks. What is not plain is left to gunicorn."""

import re
from typing import Any, NamedTuple

import orjson
from django.conf import settings
from gunicorn.config import Config
from gunicorn.http import RequestParser
from gunicorn.http.errors import NoMoreData, ParseException
from gunicorn.util import http_date

from collection.api.batches import Handler, Reply, add_progress, add_ratings, add_tasks

ROUTES: dict[Handler, re.Pattern[bytes]] = {
    add_tasks: re.compile(rb"POST /api/v1/tasks "),
    add_ratings: re.compile(rb"PATCH /api/v1/tasks/(?P<upload_id>[\w:-]+) "),
    add_progress: re.compile(rb"POST /api/v1/session/progress "),
}
BEARER = re.compile(r"Bearer ([\w-]+)", re.ASCII)
MAX_BYTES = 2**16  # About a thousand taps.


class ExpressRequest(NamedTuple):
    handler: Handler
    upload_id: str
    token: str
    body: dict[str, Any]
    keep_alive: bool


def read_express(received: bytearray, config: Config) -> ExpressRequest | None:
    """None unless these bytes are exactly one plain request for one of the routes."""
    if len(received) > MAX_BYTES:
        return None
    for handler, pattern in ROUTES.items():
        if route := pattern.match(received):
            upload_id = route.groupdict().get("upload_id", b"").decode()
            try:
                return _read(bytes(received), config, handler, upload_id)
            except (ParseException, NoMoreData, orjson.JSONDecodeError):
                return None
    return None


def response_to(request: ExpressRequest, reply: Reply) -> bytes:
    lines = [
        f"HTTP/1.1 {reply.status.value} {reply.status.phrase}",
        f"Date: {http_date()}",
        f"Connection: {'keep-alive' if request.keep_alive else 'close'}",
        "X-Content-Type-Options: nosniff",
    ]
    content = b"" if reply.body is None else orjson.dumps(reply.body)
    if content:
        lines += ["Content-Type: application/json", f"Content-Length: {len(content)}"]
    return "\r\n".join([*lines, "", ""]).encode() + content


def _read(
    received: bytes, config: Config, handler: Handler, upload_id: str
) -> ExpressRequest | None:
    head, blank_line, content = received.partition(b"\r\n\r\n")
    message = next(RequestParser(config, [head + blank_line], None))
    headers = dict(message.headers)
    bearer = BEARER.fullmatch(headers.get("AUTHORIZATION", ""))
    plain = (
        len(headers) == len(message.headers)
        and headers.get("CONTENT-TYPE") == "application/json"
        and headers.get("CONTENT-LENGTH") == str(len(content))
        and not headers.keys() & {"EXPECT", "TRANSFER-ENCODING"}
        and (headers.get("X-FORWARDED-PROTO") == "https" or not settings.SECURE_SSL_REDIRECT)
    )
    if bearer and plain and isinstance(body := orjson.loads(content), dict):
        return ExpressRequest(handler, upload_id, bearer[1], body, not message.should_close())
    return None
