"""Which song is it? Arrays in, rankings out, with no Django.

Times are seconds, pitches are MIDI note numbers, and a lower cost is a better match.

>>> catalogue = Catalogue.build([
...     Reference(1, Melody([0, 0.5, 1, 1.5, 2, 2.5, 3])),
...     Reference(2, Melody([0, 0.375, 0.5, 1, 1.5, 2, 3])),
... ])
>>> taps = Taps([0, 0.41, 0.55, 1.1, 1.62, 2.2, 3.3])
>>> get_matcher("align").match(catalogue, taps).top(1)[0].song
2
"""

from .catalogue import Catalogue, Reference
from .errors import CatalogueFileError, EngineError
from .matchers import MATCHERS, Matcher, default_matcher, get_matcher, warm_up
from .melody import MAX_TAPS, Melody, Taps
from .ranking import Hit, Place, Ranking

__all__ = [
    "MATCHERS",
    "MAX_TAPS",
    "Catalogue",
    "CatalogueFileError",
    "EngineError",
    "Hit",
    "Matcher",
    "Melody",
    "Place",
    "Ranking",
    "Reference",
    "Taps",
    "default_matcher",
    "get_matcher",
    "warm_up",
]
