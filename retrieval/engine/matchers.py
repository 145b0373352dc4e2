"""The matchers by name. Each is imported when it is first asked for, since Numba loads slowly."""

from functools import cache
from pkgutil import resolve_name
from typing import Any, Protocol

import numpy as np

from .catalogue import Catalogue, Reference
from .errors import EngineError
from .melody import Melody
from .ranking import Ranking

# Each value names something that makes the matcher when it is called with no arguments.
MATCHERS = {
    "align": "retrieval.engine.taps.align:Aligner",
    "contour-rhythm": "retrieval.engine.taps.contour:RhythmContour",
    "contour-melody": "retrieval.engine.taps.contour:MelodyContour",
    "contour-both": "retrieval.engine.taps.contour:BothContours",
    "contour-rhythm-opening": "retrieval.engine.taps.contour:RhythmOpening",
    "contour-melody-opening": "retrieval.engine.taps.contour:MelodyOpening",
    "contour-both-opening": "retrieval.engine.taps.contour:BothOpenings",
    "notes": "retrieval.engine.notes.matchers:NoteAligner",
    "ngram-contour": "retrieval.engine.notes.matchers:ngram_contour",
    "ngram-mod12": "retrieval.engine.notes.matchers:ngram_mod12",
    "ngram-exact": "retrieval.engine.notes.matchers:ngram_exact",
    "local-contour": "retrieval.engine.notes.matchers:local_contour",
    "local-mod12": "retrieval.engine.notes.matchers:local_mod12",
    "local-exact": "retrieval.engine.notes.matchers:local_exact",
    "hum": "retrieval.engine.voice.matcher:HumMatcher",
    "vocalsearch": "retrieval.engine.voice.vocalsearch:VocalSearch",
}

# By the name of the query's class.
DEFAULTS = {
    "Taps": "align",
    "Notes": "notes",
    "Hum": "hum",
}


class Matcher(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str:
        """Changes whenever the same query could get other costs."""

    @property
    def query_type(self) -> type: ...

    def match(
        self, catalogue: Catalogue, query: Any, *, limit: int | None = None, crowd: bool = True
    ) -> Ranking:
        """Rank the catalogue's songs.

        With no `limit`, every song gets its exact cost. With one, songs that are unlikely to be
        among the first `limit` may be left out. `crowd=False` ignores crowd takes.
        """

    def warm_up(self, catalogue: Catalogue) -> None:
        """Run every kernel once on this small catalogue, so that no search waits to compile."""


def get_matcher(name: str = DEFAULTS["Taps"]) -> Matcher:
    if name not in MATCHERS:
        raise EngineError(f"There is no matcher {name!r}. Choose from {', '.join(MATCHERS)}.")
    return _make(name)


@cache
def _make(name: str) -> Matcher:
    return resolve_name(MATCHERS[name])()


def default_matcher(query: object) -> Matcher:
    """The best matcher for this kind of query."""
    kind = type(query).__name__
    if kind not in DEFAULTS:
        raise EngineError(f"A query must be one of {', '.join(DEFAULTS)}, not {kind}.")
    return get_matcher(DEFAULTS[kind])


def warm_up() -> None:
    """Compile every kernel, or load it from Numba's cache."""
    notes = np.arange(24)
    scale = Melody(notes / 2, 60 + notes % 8, np.full(len(notes), 0.4))
    catalogue = Catalogue.build([Reference(0, scale)])
    for name in MATCHERS:
        get_matcher(name).warm_up(catalogue)
