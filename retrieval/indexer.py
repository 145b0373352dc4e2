"""Keeping the index file in step with the database, away from any request."""

import time

from retrieval.crowd import CrowdCurator
from retrieval.index import lacks_song_changes, refresh_index, saved_catalogue

# Resting this many times as long as a build took leaves the processor to searches and uploads.
REST_RATIO = 3


class Indexer:
    def __init__(self) -> None:
        self._due = 0.0
        self._curator = CrowdCurator()

    def step(self) -> bool:
        """Do a short piece of work, and say whether there may be more."""
        catalogue = saved_catalogue()
        # Takes are judged against current songs, and a round of choices makes one new index.
        if catalogue and not lacks_song_changes(catalogue) and self._curator.step(catalogue):
            return True
        if (started := time.monotonic()) >= self._due:
            refresh_index()
            self._due = time.monotonic() + REST_RATIO * (time.monotonic() - started)
        return False
