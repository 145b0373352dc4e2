"""Tables as people save them: CSV with any usual separator, or xlsx, with the header anywhere
near the top and spelt in any case."""

import csv
import datetime
import io
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from .errors import FormatError
from .files import check_size, decode
from .sources import ZIP_ERRORS

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
SEPARATORS = ",;\t|"
HEADER_WITHIN_ROWS = 30
MAX_WORKBOOK_BYTES = 200 * 2**20  # unpacked
MAX_WORKBOOK_ROWS = 2_000_000  # Of all sheets. Formatting alone can fill a sheet's million.
MAX_WORKBOOK_COLUMNS = 100

Columns = Mapping[str, Collection[str]]
Grid = Iterable[list[str]]


class MissingHeader(FormatError):
    """No row names the required columns, so this may be some other kind of table."""


class BadRows(FormatError):
    """The header is the one wanted, but what is under it cannot be read."""


class Row(NamedTuple):
    number: int  # As a spreadsheet shows it, from 1.
    cells: dict[str, str]  # Every column that the header has, by its name in `columns`.
    surplus: list[str]  # Text to the right of the header's last column.


class _Header(NamedTuple):
    number: int
    width: int
    places: dict[str, list[int]]


def parse_table(
    data: bytes, suffix: str, *, columns: Columns, required: Collection[str]
) -> list[Row]:
    """The rows under the header, without the blank ones.

    `columns` maps each column's name to the other headings that it may have, likeliest first.
    Case, spaces and punctuation in a heading do not matter, and unknown columns are ignored.
    """
    candidates = []
    for grid in read_grids(data, suffix):
        for number, cells in enumerate(top_rows(grid), start=1):
            header = _Header(number, len(cells), _places(cells, columns))
            if header.places.keys() >= set(required):
                candidates.append((header, grid))
    if not candidates:
        wanted = ", ".join(f"“{name}”" for name in required)
        raise MissingHeader(f"No header row near the top names these columns: {wanted}.")
    header, grid = max(candidates, key=lambda found: (len(found[0].places), found[0].width))
    try:
        return _rows(header, list(grid))
    except FormatError as error:
        raise BadRows(str(error)) from error


def read_grids(data: bytes, suffix: str) -> Sequence[Grid]:
    """Each way of reading the file as rows: one for each sheet, or for each likely separator."""
    if suffix.lower() == ".xlsx":
        return _sheets(data)
    utf8 = decode(data).encode()
    return [_Csv(utf8, mark) for mark in SEPARATORS if mark.encode() in utf8 or mark == ","]


def top_rows(grid: Grid) -> Iterator[list[str]]:
    """The rows in which a header may be. With the wrong separator, they can end in nonsense."""
    with suppress(FormatError):
        yield from islice(grid, HEADER_WITHIN_ROWS)


def _places(cells: list[str], columns: Columns) -> dict[str, list[int]]:
    headings = [_plain(cell) for cell in cells]
    places = {}
    for name, aliases in columns.items():
        heading = next((h for h in map(_plain, (name, *aliases)) if h in headings), None)
        if heading:
            places[name] = [index for index, other in enumerate(headings) if other == heading]
    return places


def _plain(heading: str) -> str:
    """`Start time (s)` becomes `starttime`."""
    return re.sub(r"\([^()]*\)|[\W_]", "", heading[:100].casefold())


def _rows(header: _Header, grid: list[list[str]]) -> list[Row]:
    for name, places in header.places.items():
        if len(places) > 1:
            raise FormatError(f"The header in row {header.number} has two “{name}” columns.")
    rows = []
    for number, cells in enumerate(grid[header.number :], start=header.number + 1):
        if any(map(str.strip, cells)) and cells != grid[header.number - 1]:
            padded = cells + [""] * (header.width - len(cells))
            named = {name: padded[places[0]] for name, places in header.places.items()}
            rows.append(
                Row(number, named, [cell for cell in cells[header.width :] if cell.strip()])
            )
    return rows


@dataclass
class _Csv:
    utf8: bytes  # A StringIO would copy the text for each separator, at four bytes a character.
    separator: str

    def __iter__(self) -> Iterator[list[str]]:
        # An unclosed quotation swallows the rest of the file without a word, this mark included.
        end = "\uffff"
        lines = chain(io.TextIOWrapper(io.BytesIO(self.utf8), "utf-8", newline=""), [end])
        number = 1
        try:
            for cells in csv.reader(lines, delimiter=self.separator, skipinitialspace=True):
                if cells == [end]:
                    return
                if cells and cells[-1].endswith(end):
                    raise FormatError(f"Row {number} opens a quotation mark that is never closed.")
                yield cells
                number += 1
        except csv.Error as error:
            raise FormatError(f"Row {number} cannot be read: {error}.") from error


def _sheets(data: bytes) -> list[list[list[str]]]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(sum(entry.file_size for entry in archive.infolist()), MAX_WORKBOOK_BYTES)
        workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets: list[list[list[str]]] = []
        for sheet in workbook.worksheets:
            sheets.append(_sheet_rows(sheet, MAX_WORKBOOK_ROWS - sum(map(len, sheets))))
        return sheets
    except FormatError:
        raise
    # openpyxl passes on whatever its zip and XML readers raise.
    except (*ZIP_ERRORS, LookupError, OSError, SyntaxError, TypeError) as error:
        raise FormatError(
            "This is not an xlsx workbook, or it is damaged or has a password."
        ) from error


def _sheet_rows(sheet: Any, limit: int) -> list[list[str]]:
    sheet.reset_dimensions()  # Some programs record a wrong size.
    rows = islice(sheet.iter_rows(), limit + 1)
    texts = [[_cell_text(cell) for cell in row[:MAX_WORKBOOK_COLUMNS]] for row in rows]
    if len(texts) > limit:
        raise FormatError(f"The workbook has more than the limit of {MAX_WORKBOOK_ROWS:,} rows.")
    return texts


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.time):
        value = datetime.timedelta(
            hours=value.hour,
            minutes=value.minute,
            seconds=value.second,
            microseconds=value.microsecond,
        )
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        shown = f"{minutes // 60:.0f}:{minutes % 60:02.0f}"
        # Excel takes a typed 1:23 for hours and minutes, but still shows it as typed.
        return f"{shown}:{seconds:02g}" if "s" in cell.number_format.lower() else shown
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
