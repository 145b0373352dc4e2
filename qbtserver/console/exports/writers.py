"""Tables as CSV files, an SQLite database or an Excel workbook. Each writer counts its rows."""

import csv
import io
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import Any

from collection.datasets.escape import escape
from qbtserver.console.exports.files import File, read_back
from qbtserver.console.exports.selection import Selection
from qbtserver.console.exports.tables import Kind, Table

SQLITE_TYPES = {Kind.INTEGER: "INTEGER", Kind.FLAG: "INTEGER", Kind.REAL: "REAL"}
SHEET_ROWS = 1_048_575
CELL_CHARACTERS = 32_767
TOO_LONG = "(Too long for Excel: see the CSV export.)"


def csv_files(
    tables: Sequence[Table], selection: Selection, counts: Counter[str]
) -> Iterator[File]:
    def chunks(table: Table) -> Iterator[bytes]:
        # Without the byte order mark, Excel misreads all but ASCII.
        yield _csv([table.header]).encode("utf-8-sig")
        for batch in table.batches(selection, text=escape):
            counts[table.name] += len(batch)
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
                for batch in table.batches(selection):
                    counts[table.name] += len(batch)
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


def excel_file(
    tables: Sequence[Table], selection: Selection, counts: Counter[str]
) -> Iterator[File]:
    """A sheet for each table, continued on further sheets if it has more rows than one holds."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    workbook = Workbook(write_only=True)

    def new_sheet(table: Table) -> Any:
        sheet = workbook.create_sheet(table.name)
        sheet.freeze_panes = "A2"
        sheet.append(table.header)
        return sheet

    def as_text(sheet: Any, text: str) -> Any:
        fitting = text if len(text) <= CELL_CHARACTERS else TOO_LONG
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", fitting))
        cell.data_type = "s"  # Even if it starts with `=`.
        return cell

    for table in tables:
        sheet = new_sheet(table)
        for batch in table.batches(selection):
            for row in batch:
                if counts[table.name] and counts[table.name] % SHEET_ROWS == 0:
                    sheet = new_sheet(table)
                sheet.append([as_text(sheet, v) if isinstance(v, str) else v for v in row])
                counts[table.name] += 1
    with TemporaryFile() as file:
        workbook.save(file)
        yield File("qbt.xlsx", read_back(file))
