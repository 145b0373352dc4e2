"""Inserting many rows, several times as fast as `bulk_create`. No signal fires."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models

from collection.models import Revision, Study

BATCH = 1000

Item = TypeVar("Item")


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def insert_rows(table: str, columns: Iterable[str], rows: Iterable[Sequence[Any]]) -> None:
    """The values must be ready for the database, as `get_db_prep_save` makes them."""
    connection = connections[DEFAULT_DB_ALIAS]
    names = [connection.ops.quote_name(column) for column in columns]
    target = f"{connection.ops.quote_name(table)} ({', '.join(names)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(names))
            for batch in batches(rows, BATCH):  # Given all at once, Django would keep them all.
                cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", batch)


def insert_instances(instances: Sequence[models.Model]) -> None:
    """Either all have an id or none has. Those without are not told the one they get."""
    if not instances:
        return
    connection = connections[DEFAULT_DB_ALIAS]
    table, has_id = instances[0]._meta, instances[0].pk is not None
    fields = [field for field in table.concrete_fields if has_id or not field.primary_key]
    rows = [
        [field.get_db_prep_save(field.pre_save(instance, True), connection) for field in fields]
        for instance in instances
    ]
    insert_rows(table.db_table, [str(field.column) for field in fields], rows)


def add_songs(study: Study, song_ids: Iterable[int]) -> None:
    """To a study that has none. `songs.add` names them all in one query, which may not fit."""
    rows = [(study.pk, song_id) for song_id in dict.fromkeys(song_ids)]
    insert_rows(Study.songs.through._meta.db_table, ("study_id", "song_id"), rows)
    Revision.advance(Revision.STUDIES)
