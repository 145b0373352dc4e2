"""What a table of an export is, and how its rows are read. `schema` lists the tables."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from django.db.models import ExpressionWrapper, F, QuerySet, TextField

from qbtserver.console.exports.files import File
from qbtserver.console.exports.selection import Selection
from qbtserver.serving.priority import give_way

Row = Sequence[Any]
Convert = Callable[[Any], Any]

# Small enough that a batch of the longest takes allowed still fits in a few tens of megabytes.
BATCH = 100

_encoder = json.JSONEncoder(ensure_ascii=False)


class Kind(Enum):
    """A column's type, as the codebook words it."""

    INTEGER = "integer"
    REAL = "number"
    TEXT = "text"
    NUMBERS = "list of numbers"
    FLAG = "0 or 1"
    TIME = "time"
    JSON = "JSON"


class InRelease(Enum):
    """What a release export does to a column, as the codebook words it."""

    KEPT = ""
    EMPTIED = "Empty in a release."
    FRESH_ID = "Replaced by a fresh id in a release."
    LISTED_ONLY = "In a release, an answer in the participant's own words becomes `Other`."


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    about: str
    source: str = ""  # The field's path in the query, if it is not the column's name.
    release: InRelease = InRelease.KEPT
    listed: Collection[str] = ()


@dataclass(frozen=True)
class Table:
    name: str
    about: str
    # A query, from which each column is read; or else finished rows.
    select: Callable[[Selection], QuerySet[Any] | Iterable[Row]]
    columns: tuple[Column, ...]
    releasable: bool = True
    # Files that go with the rows, in a folder of their own.
    attachments: Callable[[Selection], Iterable[File]] | None = None

    @property
    def header(self) -> list[str]:
        return [column.name for column in self.columns]

    def batches(
        self, selection: Selection, counts: Counter[str], text: Convert | None = None
    ) -> Iterator[list[Row]]:
        """Rows of plain numbers and strings, added to `counts`. `text` converts every text cell."""
        rows = self._rows(selection)
        steps = [_steps(column, selection, text) for column in self.columns]
        while batch := list(islice(rows, BATCH)):
            counts[self.name] += len(batch)
            # Working down the columns keeps the loop over cells out of Python.
            columns: list[Iterable[Any]] = list(zip(*batch, strict=True))
            for index, converters in enumerate(steps):
                for convert in converters:
                    columns[index] = map(convert, columns[index])
            give_way()
            yield list(zip(*columns, strict=True))
            give_way()

    def _rows(self, selection: Selection) -> Iterator[Row]:
        source = self.select(selection)
        if not isinstance(source, QuerySet):
            return iter(source)
        fields = [
            as_stored(column.source or column.name)
            if column.kind is Kind.NUMBERS
            else column.source or column.name
            for column in self.columns
        ]
        ordered = source if source.ordered else source.order_by("pk")
        return ordered.values_list(*fields).iterator(BATCH)


def as_stored(field: str) -> ExpressionWrapper:
    """A list of numbers as its stored text, which saves parsing it only to write it again."""
    return ExpressionWrapper(F(field), TextField())


def _json(value: Any) -> str | None:
    return None if value is None else _encoder.encode(value)


def _steps(column: Column, selection: Selection, text: Convert | None) -> list[Convert]:
    release = column.release if selection.release else InRelease.KEPT
    if release is InRelease.EMPTIED:
        return [lambda _: None]
    steps: list[Convert] = []
    if release is InRelease.FRESH_ID:
        steps.append(lru_cache(BATCH)(partial(selection.fresh_id, column.name)))
    if release is InRelease.LISTED_ONLY:
        steps.append(lambda answer: answer if not answer or answer in column.listed else "Other")
    if column.kind in _PLAIN:
        steps.append(_PLAIN[column.kind])
    if column.kind is Kind.TEXT and text:
        steps.append(lru_cache(BATCH)(text))
    return steps


def _time(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="microseconds") if moment else None


_PLAIN: dict[Kind, Convert] = {
    Kind.FLAG: {True: 1, False: 0}.get,
    Kind.TIME: _time,
    Kind.JSON: _json,
}
