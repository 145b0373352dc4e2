"""VocalSearch (Birmingham, Dannenberg and Pardo, Communications of the ACM, 2006).

A melody is a string of symbols, each the interval to the next note and whether that note is
shorter, equal or longer. The hum's transcription is aligned with any part of each melody's string,
at edit costs that were learned from how real singers and the transcriber err.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..catalogue import Catalogue
from ..melody import Floats, Melody
from ..ranking import Ranking
from .hum import Hum, hum_of
from .layout import Notes, singable
from .model import Table, VoiceModel
from .transcription import transcribe

REVISION = 1
WIDEST = 12  # Semitones. Wider intervals count as this.
INTERVALS = 2 * WIDEST + 1
EQUAL = 1.35  # Notes within this ratio are equally long.
MOST_SYMBOLS = 150  # The rest of a longer hum is ignored.
FITTING_ROUNDS = 4

Symbols = NDArray[np.int64]  # Shape (n, 2): interval + WIDEST, and 0, 1 or 2 for the length.


class Edits(NamedTuple):
    """Negative log odds against unrelated singing. Tables are indexed [sung, written]."""

    interval: Floats
    length: Floats
    extra: Floats  # By sung interval.
    missed: float


class VocalSearch:
    name = "vocalsearch"
    query_type = Hum

    def __init__(self, model: VoiceModel | None = None) -> None:
        model = model or VoiceModel.load()
        self.version = f"{REVISION}-{model.version}"
        self._edits = _edits(model.vocalsearch)

    def match(
        self, catalogue: Catalogue, query: Hum, *, limit: int | None = None, crowd: bool = True
    ) -> Ranking:
        sung, edits = _sung_symbols(query), self._edits
        if not len(sung):
            return Ranking(catalogue, np.zeros(0), passage=lambda _: (0.0, 0.0))
        costs = _costs(sung, catalogue.offsets, catalogue.onsets, catalogue.pitches, edits)

        def passage(reference: int) -> tuple[float, float]:
            written = _written_symbols(catalogue.melody(reference))
            used = [j for _, j in _alignment(sung, written, edits) if j is not None] or [0]
            return catalogue.span(reference, min(used), max(used) + 1)

        return Ranking(catalogue, costs, passage=passage)

    def warm_up(self, catalogue: Catalogue) -> None:
        self.match(catalogue, hum_of(catalogue.melody(0))).top(1)


def fit_edits(pairs: Sequence[tuple[Hum, Melody]]) -> Table:
    """Align each hum with its song, count the differences, and repeat with those costs."""
    strings = [(_sung_symbols(hum), _written_symbols(melody)) for hum, melody in pairs]
    every = np.concatenate([sung for sung, _ in strings])
    usual_interval = _shares(np.bincount(every[:, 0], minlength=INTERVALS))
    usual_length = _shares(np.bincount(every[:, 1], minlength=3))
    table = {
        "interval_error": np.minimum(np.abs(np.arange(INTERVALS) - WIDEST) + 1.0, 6),
        "usual_interval": -np.log(usual_interval),
        "length": 0.5 - np.eye(3).ravel(),
        "extra": np.full(INTERVALS, 2.0),
        "missed": np.array([2.0]),
    }
    for _ in range(FITTING_ROUNDS):
        edits = _edits({name: row.tolist() for name, row in table.items()})
        errors, lengths, extras = np.zeros(INTERVALS), np.zeros((3, 3)), np.zeros(INTERVALS)
        missed = 0
        for sung, written in strings:
            for i, j in _alignment(sung, written, edits):
                if i is None:
                    missed += 1
                elif j is None:
                    extras[sung[i, 0]] += 1
                else:
                    errors[_error(sung[i, 0], written[j, 0])] += 1
                    lengths[sung[i, 1], written[j, 1]] += 1
        steps = errors.sum() + extras.sum() + missed
        table["interval_error"] = -np.log((errors + 1) / steps)
        table["length"] = -np.log(_shares(lengths) / usual_length[:, None]).ravel()
        table["extra"] = -np.log((extras + 1) / steps / usual_interval)
        table["missed"] = -np.log([(missed + 1) / steps])
    return {name: row.round(3).tolist() for name, row in table.items()}


def _shares(counts: NDArray) -> Floats:
    return (counts + 1) / (counts + 1).sum(axis=0)


def _error(sung: Symbols, written: Symbols) -> Symbols:
    return np.clip(sung - written, -WIDEST, WIDEST) + WIDEST


def _edits(table: Table) -> Edits:
    rows = {name: np.array(row) for name, row in table.items()}
    sung, written = np.indices((INTERVALS, INTERVALS))
    interval = rows["interval_error"][_error(sung, written)] - rows["usual_interval"][sung]
    return Edits(interval, rows["length"].reshape(3, 3), rows["extra"], float(rows["missed"][0]))


def _sung_symbols(hum: Hum) -> Symbols:
    notes = transcribe(hum)
    return _symbols(notes.onsets, notes.pitches)[:MOST_SYMBOLS]


def _written_symbols(melody: Melody) -> Symbols:
    return _symbols(melody.onsets, melody.pitches)


def _alignment(
    sung: Symbols, written: Symbols, edits: Edits
) -> Iterator[tuple[int | None, int | None]]:
    """Sung and written positions that pair up, last first. None marks an extra or a missed note."""
    table = _table(sung, written, edits)
    i, j = len(sung), int(table[-1].argmin())
    while i:
        if table[i, j] == table[i - 1, j] + edits.extra[sung[i - 1, 0]]:
            i -= 1
            yield i, None
        elif table[i, j] == table[i, j - 1] + edits.missed:
            j -= 1
            yield None, j
        else:
            i, j = i - 1, j - 1
            yield i, j


@njit(cache=True, nogil=True)
def _symbols(onsets: Floats, pitches: Floats) -> Symbols:
    symbols = np.ones((max(len(onsets) - 1, 0), 2), np.int64)
    for note in range(len(symbols)):
        interval = round(pitches[note + 1] - pitches[note])
        symbols[note, 0] = min(max(interval, -WIDEST), WIDEST) + WIDEST
        if note + 2 < len(onsets):
            this, following = onsets[note + 1] - onsets[note], onsets[note + 2] - onsets[note + 1]
            symbols[note, 1] += int(following > this * EQUAL) - int(this > following * EQUAL)
    return symbols


@njit(cache=True, nogil=True)
def _table(sung: Symbols, written: Symbols, edits: Edits) -> Floats:
    """Least costs of the first `i` sung symbols, ending at written symbol `j`, from any start."""
    table = np.zeros((len(sung) + 1, len(written) + 1))
    for i in range(len(sung)):
        interval, length = edits.interval[sung[i, 0]], edits.length[sung[i, 1]]
        extra = edits.extra[sung[i, 0]]
        table[i + 1, 0] = table[i, 0] + extra
        for j in range(len(written)):
            paired = table[i, j] + interval[written[j, 0]] + length[written[j, 1]]
            table[i + 1, j + 1] = min(
                paired, table[i, j + 1] + extra, table[i + 1, j] + edits.missed
            )
    return table


@njit(cache=True, nogil=True)
def _costs(
    sung: Symbols, offsets: NDArray[np.int64], onsets: Notes, pitches: Notes, edits: Edits
) -> Floats:
    costs = np.full(len(offsets) - 1, np.inf)
    for reference in range(len(costs)):
        notes = slice(offsets[reference], offsets[reference + 1])
        if singable(pitches[notes]):
            costs[reference] = _table(sung, _symbols(onsets[notes], pitches[notes]), edits)[
                -1
            ].min()
    return costs
