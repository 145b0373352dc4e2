"""Inserting rows under the ids that their data set gave them, where that is safe."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from django.core.management.color import no_style
from django.db import connection, models

from collection.datasets.dataset import Record
from collection.records.values import whole_number

MAX_ID = 2**53

Create = Callable[[Sequence[models.Model]], object]


def id_of(record: Record) -> int | None:
    with suppress(ValueError):
        given = whole_number(record.fields.get("id"))
        if given and 0 < given < MAX_ID:
            return given
    return None


class Inserter:
    """Keeps ids only if the table started empty. Otherwise the database numbers the rows."""

    def __init__(self, model: type[models.Model], create: Create | None = None) -> None:
        self._model = model
        self._rows: Any = model._default_manager
        self._create = create or self._rows.bulk_create
        self._keeps_ids = not self._rows.exists()

    def insert(self, rows: Sequence[models.Model]) -> None:
        wanted = {row.pk: row for row in rows if row.pk and self._keeps_ids}
        if wanted:
            within = self._rows.filter(pk__range=(min(wanted), max(wanted)))
            for taken in within.values_list("pk", flat=True):
                wanted.pop(taken, None)
            self._create([*wanted.values()])
            with connection.cursor() as cursor:
                for statement in connection.ops.sequence_reset_sql(no_style(), [self._model]):
                    cursor.execute(statement)
        others = [row for row in rows if wanted.get(row.pk) is not row]
        for row in others:
            row.pk = None
        self._create(others)
