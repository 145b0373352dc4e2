"""Keeping the index file in step with the database, away from any request."""

import time

from retrieval.index import refresh_index

# Resting this many times as long as a build took leaves the processor to searches and uploads.
REST_RATIO = 3


class Indexer:
    def __init__(self) -> None:
        self._due = 0.0

    def step(self) -> bool:
        """Rebuild the index if it needs it. There is never more to do straight away."""
        if (started := time.monotonic()) >= self._due:
            refresh_index()
            self._due = time.monotonic() + REST_RATIO * (time.monotonic() - started)
        return False
