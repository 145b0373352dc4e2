"""Letting a batch of participants' writes have a worker's interpreter to itself.

It gives the interpreter up at each query. If it then had to wait for it, as an export or a search
would make it, it would hold its database locks, and so every other worker, for that long too.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

# A batch that takes longer is waiting for the database, and has no use for the interpreter.
PATIENCE_SECONDS = 0.05

_clear = threading.Event()
_clear.set()


@contextmanager
def right_of_way() -> Iterator[None]:
    _clear.clear()
    try:
        yield
    finally:
        _clear.set()


def give_way() -> None:
    """Wait for the batch under way, if there is one. Requests and long computations call it."""
    _clear.wait(PATIENCE_SECONDS)
