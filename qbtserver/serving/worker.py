"""gunicorn's threaded worker, changed so that nothing slow can keep an upload waiting.

The stock worker gives a thread to a connection at its first byte, so a few phones on bad Wi-Fi can
take them all. This one collects each request in the event loop, and only then hands it to a lane:
uploads have threads of their own, which no search, export or download can occupy.
"""

import io
import selectors
import socket
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from gunicorn.http.unreader import SocketUnreader
from gunicorn.workers.gthread import TConn, ThreadWorker

from collection.api.batches import Reply
from qbtserver.serving.express import ExpressLane, Waiting
from qbtserver.serving.express_http import ExpressRequest, read_express, response_to
from qbtserver.serving.lanes import THREADS, lane_for
from qbtserver.serving.priority import give_way

SILENCE_SECONDS = 60
PROGRESS_BYTES = 500  # Less than this at a time does not break the silence.
LINGER_SECONDS = 10
# Past this much in memory, a large body is read by a thread as it comes.
MAX_HELD_BYTES = 256 * 2**20

# What gunicorn expects of a request whose connection can carry another.
REUSABLE: Future[bool] = Future()
REUSABLE.set_result(True)


class Backlog(SocketUnreader):
    """Gives gunicorn's parser what the event loop has collected, and then reads the socket."""

    def __init__(self, client: socket.socket, received: bytes | bytearray) -> None:
        super().__init__(client)
        self.received = io.BytesIO(received)

    def chunk(self, size_hint: int | None = None) -> bytes:
        return self.received.read(2**16) or super().chunk(size_hint)

    def keep_what_is_left(self) -> None:
        """The start of the next request, put where gunicorn looks for it."""
        self.unread(self.take_buffered() + self.received.read())
        self.received = io.BytesIO()


class Worker(ThreadWorker):
    def init_process(self) -> None:
        self._lanes = {name: ThreadPoolExecutor(count) for name, count in THREADS.items()}
        self._express = ExpressLane(self.method_queue.defer)
        self._deadlines: dict[TConn, float] = {}
        self._held: Counter[TConn] = Counter()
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
        self._held[conn] = len(received)
        if lane := lane_for(received, has_room=lambda: self._held.total() < MAX_HELD_BYTES):
            self._stop_watching(conn)
            if request := read_express(received, self.cfg):
                ordinary = partial(self._hand_to_lane, conn, received, lane)
                self._express.add(Waiting(request, partial(self._reply, conn, request, ordinary)))
            else:
                self._hand_to_lane(conn, received, lane)
        elif more == b"":
            self._close(conn)
        elif conn not in self._deadlines:
            self._watch(conn, partial(self._collect, conn, received), SILENCE_SECONDS)
        elif len(more or b"") >= PROGRESS_BYTES:
            self._deadlines[conn] = time.monotonic() + SILENCE_SECONDS

    def _hand_to_lane(self, conn: TConn, received: bytearray, lane: str) -> None:
        conn.parser.unreader = Backlog(conn.sock, received)
        handled = self._lanes[lane].submit(self.handle, conn)
        handled.add_done_callback(partial(self.method_queue.defer, self.finish_request, conn))

    def wait_for_and_dispatch_events(self, timeout: float) -> None:
        super().wait_for_and_dispatch_events(timeout)
        self._express.start_batch()

    def _reply(
        self, conn: TConn, request: ExpressRequest, ordinary: partial[None], reply: Reply | None
    ) -> None:
        if reply is None:
            ordinary()
        elif _send(conn.sock, response_to(request, reply)) and request.keep_alive:
            del self._held[conn]
            super().finish_request(conn, REUSABLE)
        else:
            self._close(conn)

    def handle_request(self, req: Any, conn: TConn) -> bool:
        give_way()
        conn.sock.settimeout(SILENCE_SECONDS)
        with suppress(TimeoutError):
            return super().handle_request(req, conn)
        return False

    def finish_request(self, conn: TConn, handled: Future[bool]) -> None:
        del self._held[conn]
        if handled.exception() is None and handled.result():
            conn.parser.unreader.keep_what_is_left()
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
        del self._held[conn]
        self.nr_conns -= 1
        conn.close()


def _send(client: socket.socket, short_response: bytes) -> bool:
    """It fits in the socket's buffer, unless the client has gone or has stopped reading."""
    try:
        return client.send(short_response) == len(short_response)
    except OSError:
        return False


def _receive(client: socket.socket) -> bytes | None:
    """None if nothing has arrived, and empty if the client has gone."""
    try:
        return client.recv(2**16)
    except BlockingIOError:
        return None
    except OSError:
        return b""
