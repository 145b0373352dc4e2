"""Tables as CSV files or as an SQLite database."""

import csv
import io
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from tempfile import NamedTemporaryFile
from typing import Any

from collection.datasets.escape import escape
from qbtserver.console.exports.files import File, read_back
from qbtserver.console.exports.selection import Selection
from qbtserver.console.exports.tables import Kind, Table

SQLITE_TYPES = {Kind.INTEGER: "INTEGER", Kind.FLAG: "INTEGER", Kind.REAL: "REAL"}


def csv_files(
    tables: Sequence[Table], selection: Selection, counts: Counter[str]
) -> Iterator[File]:
    def chunks(table: Table) -> Iterator[bytes]:
        # Without the byte order mark, Excel misreads all but ASCII.
        yield _csv([table.header]).encode("utf-8-sig")
        for batch in table.batches(selection, counts, text=escape):
            yield _csv(batch).encode()

    for table in tables:
        yield File(f"{table.name}.csv", chunks(table))


def _csv(rows: Sequence[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def sqlite_file(
    tables: Sequence[Table], selection: Selection, counts: Counter[str]
) -> Iterator[File]:
    with NamedTemporaryFile() as file:
        with closing(sqlite3.connect(file.name)) as database:
            database.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF")
            for table in tables:
                database.execute(_create_table(table))
                insert = f"INSERT INTO {table.name} VALUES ({', '.join('?' * len(table.columns))})"
                for batch in table.batches(selection, counts):
                    database.executemany(insert, batch)
            database.commit()
        yield File("qbt.db", read_back(file))


def _create_table(table: Table) -> str:
    columns = [
        f'"{column.name}" {SQLITE_TYPES.get(column.kind, "TEXT")}'
        + (" PRIMARY KEY" if column.name == "id" else "")
        for column in table.columns
    ]
    return f"CREATE TABLE {table.name} ({', '.join(columns)})"
