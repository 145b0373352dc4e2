"""Queries whose SQL is built once, for the requests that every participant sends.

Django takes about ten times as long to build a small query as the database takes to answer it.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain, starmap
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet
from django.db.models.query import get_related_populators  # type: ignore[attr-defined]

Row = TypeVar("Row")
Argument = int | str | None


class Placeholder(Expression):
    """Stands for one argument's values in the compiled query, until a call fills them in."""

    def __init__(self, position: int, count: int) -> None:
        super().__init__(Field())
        self.position, self.count = position, count

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return ", ".join(["%s"] * self.count), [self]


class Prepared(Generic[Row]):
    """Decorates a function that returns a queryset. Calling it then returns a list of the rows.

    The function runs with placeholders, so it may use its arguments only as the values of filters.
    They are plain numbers or text, or lists of those for an `__in` that every row must meet. It
    selects models, or a `values_list`.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self._build = build
        self._compiled = cache(self._compile)

    def __call__(self, *arguments: Argument | list[Any]) -> list[Row]:
        given = [_padded(each) if isinstance(each, list) else [each] for each in arguments]
        if not all(given):
            return []
        sql, parameters, make_row = self._compiled(*map(len, given))
        values = (given[p.position] if type(p) is Placeholder else [p] for p in parameters)
        [rows] = execute_each(sql, [list(chain.from_iterable(values))])
        connection = connections[DEFAULT_DB_ALIAS]
        return [make_row(row, connection) for row in rows]

    def first(self, *arguments: Argument) -> Row | None:
        return next(iter(self(*arguments)), None)

    def _compile(self, *counts: int) -> tuple[str, Sequence[Any], Callable[[Any, Any], Any]]:
        query = self._build(*starmap(Placeholder, enumerate(counts))).query
        compiler = query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        assemble = _model_maker(compiler) if query.default_cols else tuple

        def make_row(stored: Sequence[Any], connection: Any) -> Any:
            row = list(stored)
            for column, (functions, expression) in converters.items():
                for convert in functions:
                    row[column] = convert(row[column], expression, connection)
            return assemble(row)

        return sql, parameters, make_row


def _padded(values: list[Any]) -> list[Any]:
    """To a power of two, so that a few statements serve lists of every length."""
    distinct = sorted(set(values) - {None})
    return distinct + distinct[-1:] * (2 ** (len(distinct) - 1).bit_length() - len(distinct))


def _model_maker(compiler: Any) -> Callable[[list[Any]], Model]:
    """What Django's own iterator does with a row, `select_related` and annotations included."""
    model, positions = compiler.klass_info["model"], compiler.klass_info["select_fields"]
    names = [compiler.select[position][0].target.attname for position in positions]
    related = get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)

    def make(row: list[Any]) -> Model:
        instance = model.from_db(DEFAULT_DB_ALIAS, names, row[positions[0] : positions[-1] + 1])
        for populator in related:
            populator.populate(row, instance)
        for name, position in compiler.annotation_col_map.items():
            setattr(instance, name, row[position])
        return instance

    return make


def insert(rows: Sequence[Model]) -> None:
    """`save(force_insert=True)` for rows of one model, without signals."""
    if rows:
        keys = _write(rows, *_insert_statement(type(rows[0])))
        for row, [(key,)] in zip(rows, keys, strict=True):
            row.pk, row._state.adding, row._state.db = key, False, DEFAULT_DB_ALIAS


def update(rows: Sequence[Model], *names: str) -> None:
    """`save(update_fields=names)` for rows of one model, without signals."""
    if rows:
        _write(rows, *_update_statement(type(rows[0]), names))


def execute_each(sql: str, calls: Sequence[Sequence[Any]]) -> list[list[Any]]:
    """Run a statement that returns rows, once for each list of values."""
    connection: Any = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # Django's cursor sends the values inside the SQL, so PostgreSQL plans it every time.
            cursor.cursor = connection.Database.Cursor(connection.connection)
            if len(calls) > 1:
                with connection.wrap_database_errors:
                    cursor.cursor.executemany(sql, calls, returning=True)
                    return [result.fetchall() for result in cursor.cursor.results()]
        return [cursor.execute(sql, values).fetchall() for values in calls]


def _write(rows: Sequence[Model], sql: str, fields: list[Any]) -> list[list[Any]]:
    connection = connections[DEFAULT_DB_ALIAS]
    values = [
        [
            field.get_db_prep_save(field.pre_save(row, row._state.adding), connection)
            for field in fields
        ]
        for row in rows
    ]
    return execute_each(sql, values)


@cache
def _insert_statement(model: type[Model]) -> tuple[str, list[Any]]:
    table, key = model._meta.db_table, model._meta.pk
    fields = [field for field in model._meta.concrete_fields if field is not key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    values = ", ".join(["%s"] * len(fields))
    return f'INSERT INTO "{table}" ({columns}) VALUES ({values}) RETURNING "{key.column}"', fields


@cache
def _update_statement(model: type[Model], names: tuple[str, ...]) -> tuple[str, list[Any]]:
    table, key = model._meta.db_table, model._meta.pk
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f'UPDATE "{table}" SET {changes} WHERE "{key.column}" = %s RETURNING 1', [*fields, key]
