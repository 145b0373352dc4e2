"""Sharing one wait for the disk between the short writes that participants make together.

Nobody waits for company. Whichever thread's turn it is runs all that has queued up meanwhile, in
one transaction, and no thread returns before its own write is committed. This is for SQLite, which
has one writer at a time. PostgreSQL groups commits by itself.
"""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial, wraps
from typing import ParamSpec

from django.db import connection, transaction

from collection.database import folder_lock

Arguments = ParamSpec("Arguments")

_queue: deque[tuple[Callable[[], None], Future[bool]]] = deque()
_turn = threading.Lock()
_writing = threading.Lock()


def group_committed(write: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """Like `transaction.atomic`. The write may run on another thread, and again if rolled back."""
    alone = transaction.atomic(write)

    @wraps(write)
    def commit(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        may_share = connection.vendor == "sqlite" and not connection.in_atomic_block
        if not (may_share and _commit_in_group(partial(write, *args, **kwargs))):
            alone(*args, **kwargs)

    return commit


def give_way() -> None:
    """Wait for the writes under way in this process. Requests and long computations call it.

    A write that had to share the interpreter would hold every other process's writes up too.
    """
    with _writing:
        pass


def _commit_in_group(write: Callable[[], None]) -> bool:
    committed: Future[bool] = Future()
    _queue.append((write, committed))
    with _turn:
        if not committed.done():
            _run_queue()
    return committed.result()


def _run_queue() -> None:
    group, committed = [], False
    try:
        # If any write fails, each runs again alone, and only its own caller meets the error.
        # The lock is a fair queue. SQLite's own waiting is to sleep and try again.
        with suppress(Exception), folder_lock("write"), _writing:
            group = _take_queue()
            with transaction.atomic():
                for write, _ in group:
                    write()
            committed = True
    finally:
        for _, outcome in group or _take_queue():
            outcome.set_result(committed)


def _take_queue() -> list[tuple[Callable[[], None], Future[bool]]]:
    return [_queue.popleft() for _ in range(len(_queue))]
