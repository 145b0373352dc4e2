"""A cap on the searches that one worker runs at a time, so that other requests find a thread."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rest_framework import status
from rest_framework.exceptions import APIException

MAX_SEARCHES = 6  # A worker needs more threads than this.


class Busy(APIException):
    status_code = status.HTTP_503_SERVICE_UNAVAILABLE
    default_detail = "The server is busy with other searches. Try again in a moment."
    default_code = "busy"
    wait = 1  # DRF sends this as Retry-After.


class Slots:
    """A burst of quick searches queues. A waiting search holds a thread too, though, so once one
    has waited in vain, the next that find no free slot are refused at once.
    """

    def __init__(self, count: int, patience_s: float) -> None:
        self._free = threading.Semaphore(count)
        self._patience_s = patience_s
        self._refusing_until = 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        overloaded = time.monotonic() < self._refusing_until
        if not self._free.acquire(timeout=0 if overloaded else self._patience_s):
            self._refusing_until = time.monotonic() + 2 * Busy.wait
            raise Busy
        try:
            yield
        finally:
            self._free.release()
