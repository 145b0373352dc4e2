"""Any model's rows as lines of JSON, and back."""

import base64
import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from django.apps.registry import Apps
from django.db import DEFAULT_DB_ALIAS, connections, models

from collection.bulk import batches, insert_rows

BATCH = 1000
# Sign-ins, lockouts and counts of requests are of no use later.
PASSING_TABLES = ("axes_", "django_session", "request_counts")
# JSON and both databases already agree on these.
PLAIN_TYPES = (
    *("AutoField", "BooleanField", "CharField", "FloatField"),
    *("IntegerField", "SlugField", "TextField"),
)

Table = type[models.Model]


def all_tables(apps: Apps) -> list[Table]:
    return [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    ]


def lasting_tables(apps: Apps) -> list[Table]:
    return [each for each in all_tables(apps) if not name_of(each).startswith(PASSING_TABLES)]


def name_of(table: Table) -> str:
    return table._meta.db_table


def columns_of(table: Table) -> list[str]:
    return [str(field.column) for field in table._meta.local_concrete_fields]


def dump_rows(table: Table) -> Iterator[bytes]:
    """A batch of lines at a time."""
    # Lists of taps are copied as the text that they are stored as, without being parsed.
    selected = [
        models.ExpressionWrapper(models.F(field.attname), models.TextField())
        if field.get_internal_type() == "TextField"
        else models.F(field.attname)
        for field in table._meta.local_concrete_fields
    ]
    rows = table._base_manager.order_by("pk").values_list(*selected).iterator(BATCH)
    encode = json.JSONEncoder(default=_as_text).encode
    for batch in batches(rows, BATCH):
        yield "".join(encode(row) + "\n" for row in batch).encode()


def load_rows(table: Table, columns: list[str], lines: Iterable[bytes]) -> None:
    """Insert the rows as they were: no signal fires, and no date is set to now."""
    fields = {field.column: field for field in table._meta.local_concrete_fields}
    readers = [_reader(fields[column]) for column in columns]
    rows = (
        [read(value) for read, value in zip(readers, json.loads(line), strict=True)]
        for line in lines
    )
    insert_rows(name_of(table), columns, rows)


def file_names(tables: list[Table]) -> set[str]:
    """The stored files that rows point to."""
    return {
        name
        for table in tables
        for column in table._meta.local_concrete_fields
        if isinstance(column, models.FileField)
        for name in table._base_manager.values_list(column.attname, flat=True)
        if name
    }


def _as_text(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return str(value)


def _reader(field: "models.Field[Any, Any]") -> Callable[[Any], Any]:
    if field.is_relation or field.get_internal_type().endswith(PLAIN_TYPES):
        return lambda value: value
    connection = connections[DEFAULT_DB_ALIAS]
    return lambda value: field.get_db_prep_save(field.to_python(value), connection)
