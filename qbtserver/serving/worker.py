"""gunicorn's threaded worker, changed so that nothing slow can keep an upload waiting.

The stock worker gives a thread to a connection at its first byte, so a few phones on bad Wi-Fi can
take them all. This one collects each request in the event loop, and only then hands it to a lane:
uploads have threads of their own, which no search, export or download can occupy.
"""

import re
import selectors
import socket
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from django.conf import settings
from gunicorn.workers.gthread import TConn, ThreadWorker

THREADS = {"takes": 8, "progress": 2, "large bodies": 2, "everything else": 10}
ARRIVAL_SECONDS = 60
SILENCE_SECONDS = 30
LINGER_SECONDS = 10
MAX_HEAD_BYTES = 2**16

TAKE = re.compile(rb"POST /(api/v1/tasks |legacy/)")
PROGRESS = re.compile(rb"POST /api/v1/session/|PATCH /api/v1/(tasks|users)/")
LENGTH = re.compile(rb"\r\ncontent-length:[ \t]*(\d{1,18})", re.IGNORECASE)
# These wait for an answer before they send their body, or do not say how long it is.
UNBUFFERED = re.compile(rb"\r\n(expect|transfer-encoding):", re.IGNORECASE)


def lane_for(received: bytes | bytearray) -> str | None:
    """None until enough of the request has arrived."""
    head_end = received.find(b"\r\n\r\n", 0, MAX_HEAD_BYTES)
    if head_end < 0:
        # gunicorn will refuse a head this long.
        return "large bodies" if len(received) >= MAX_HEAD_BYTES else None
    stated = LENGTH.search(received, 0, head_end)
    length = int(stated[1]) if stated else 0
    if length > settings.MAX_BODY_BYTES or UNBUFFERED.search(received, 0, head_end):
        return "large bodies"
    if len(received) < head_end + 4 + length:
        return None
    if TAKE.match(received):
        return "takes"
    return "progress" if PROGRESS.match(received) else "everything else"


class Worker(ThreadWorker):
    def init_process(self) -> None:
        self._lanes = {name: ThreadPoolExecutor(count) for name, count in THREADS.items()}
        self._deadlines: dict[TConn, float] = {}
        self._next_sweep = 0.0
        super().init_process()

    def enqueue_req(self, conn: TConn) -> None:
        """gunicorn calls this when a connection is new, or has begun another request."""
        conn.init()
        conn.sock.setblocking(False)
        self._collect(conn, bytearray(conn.parser.unreader.take_buffered()))

    def _collect(self, conn: TConn, received: bytearray, _socket: object = None) -> None:
        more = _receive(conn.sock)
        received += more or b""
        if lane := lane_for(received):
            self._stop_watching(conn)
            conn.parser.unreader.unread(received)
            handled = self._lanes[lane].submit(self.handle, conn)
            handled.add_done_callback(partial(self.method_queue.defer, self.finish_request, conn))
        elif more == b"":
            self._close(conn)
        elif conn not in self._deadlines:
            self._watch(conn, partial(self._collect, conn, received), ARRIVAL_SECONDS)

    def handle_request(self, req: Any, conn: TConn) -> bool:
        conn.sock.settimeout(SILENCE_SECONDS)
        with suppress(TimeoutError):
            return super().handle_request(req, conn)
        return False

    def finish_request(self, conn: TConn, handled: Future[bool]) -> None:
        if handled.exception() is None and handled.result():
            super().finish_request(conn, handled)
            return
        # Closing with unread data would reset the connection and lose the reply. gunicorn too waits
        # for the client to close first, but stops the whole loop to do so.
        try:
            conn.sock.shutdown(socket.SHUT_WR)
        except OSError:
            self._close(conn)
        else:
            conn.sock.setblocking(False)
            self._watch(conn, partial(self._discard, conn), LINGER_SECONDS)

    def _discard(self, conn: TConn, _socket: object) -> None:
        if _receive(conn.sock) == b"":
            self._close(conn)

    def murder_pending(self) -> None:
        """gunicorn calls this on each turn of the loop."""
        if (now := time.monotonic()) >= self._next_sweep:
            self._next_sweep = now + 1
            for conn, deadline in list(self._deadlines.items()):
                if deadline < now or not self.alive:
                    self._close(conn)

    def _watch(self, conn: TConn, when_readable: partial[None], seconds: float) -> None:
        self._deadlines[conn] = time.monotonic() + seconds
        self.poller.register(conn.sock, selectors.EVENT_READ, when_readable)

    def _stop_watching(self, conn: TConn) -> None:
        if self._deadlines.pop(conn, None) is not None:
            self.poller.unregister(conn.sock)

    def _close(self, conn: TConn) -> None:
        self._stop_watching(conn)
        self.nr_conns -= 1
        conn.close()


def _receive(client: socket.socket) -> bytes | None:
    """None if nothing has arrived, and empty if the client has gone."""
    try:
        return client.recv(2**16)
    except BlockingIOError:
        return None
    except OSError:
        return b""
