"""Which threads a request runs on. Searches, exports and downloads never take an upload's."""

import re
from collections.abc import Callable

from django.conf import settings

from qbtserver.limits.bodies import carries_audio

THREADS = {"uploads": 6, "still arriving": 2, "everything else": 10}
MAX_HEAD_BYTES = 2**16

UPLOAD = re.compile(rb"(POST|PATCH) /(api/v1/(tasks|users|session|enrolments)|legacy/)")
PATH = re.compile(rb"\S+ ([^\s?]*)")
LENGTH = re.compile(rb"\r\ncontent-length:[ \t]*(\d{1,18})", re.IGNORECASE)
# These wait for an answer before they send their body, or do not say how long it is.
UNBUFFERED = re.compile(rb"\r\n(expect|transfer-encoding):", re.IGNORECASE)


def lane_for(received: bytearray, *, has_room: Callable[[], bool]) -> str | None:
    """None if more of the request should be collected first."""
    head_end = received.find(b"\r\n\r\n", 0, MAX_HEAD_BYTES)
    if head_end < 0:
        # gunicorn will refuse a head this long.
        return "still arriving" if len(received) >= MAX_HEAD_BYTES else None
    head = bytes(received[:head_end])
    length = int(stated[1]) if (stated := LENGTH.search(head)) else 0
    if UNBUFFERED.search(head):
        return "still arriving"
    if len(received) < head_end + 4 + length:
        small = length <= settings.MAX_BODY_BYTES
        return None if small or (_is_audio(head, length) and has_room()) else "still arriving"
    return "uploads" if UPLOAD.match(head) else "everything else"


def _is_audio(head: bytes, length: int) -> bool:
    path = target[1].decode("latin-1") if (target := PATH.match(head)) else ""
    return carries_audio(path) and length <= settings.MAX_AUDIO_BODY_BYTES
