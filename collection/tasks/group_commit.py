"""Sharing one wait for the disk between the tasks that arrive together.

Nobody waits for company. Whichever thread's turn it is writes all that has queued up meanwhile,
and no thread returns before its own row is committed.
"""

import threading
from collections import deque
from concurrent.futures import Future
from contextlib import suppress

from django.db import DataError, IntegrityError, transaction

from collection.database import turn_to_write
from collection.models import Task
from collection.prepared import insert

_queue: deque[tuple[Task, Future[bool]]] = deque()
_turn = threading.Lock()


def insert_task(task: Task) -> None:
    if transaction.get_connection().in_atomic_block:
        # It belongs to the caller's transaction, which a refusal must not spoil.
        with transaction.atomic():
            insert(task)
        return
    stored: Future[bool] = Future()
    _queue.append((task, stored))
    with _turn:
        if not stored.done():
            _write_queue()
    if not stored.result():
        insert(task)  # Alone, so that each caller meets its own error.


def _write_queue() -> None:
    group = [_queue.popleft() for _ in range(len(_queue))]
    committed = False
    try:
        with suppress(DataError, IntegrityError), turn_to_write():
            insert(*(task for task, _ in group))
            committed = True
    finally:
        for _, stored in group:
            stored.set_result(committed)
