"""Tables as an Excel workbook (ECMA-376), with a sheet for each.

The sheets' XML is written here because openpyxl, which makes an object of every cell, takes many
times as long.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from qbtserver.console.exports.files import File, read_back
from qbtserver.console.exports.selection import Selection
from qbtserver.console.exports.tables import Row, Table

SHEET_ROWS = 1_048_575  # Below the header.
SHEET_BYTES = 2_000_000_000  # A larger member would need Zip64, which not every spreadsheet reads.
CELL_CHARACTERS = 32_767
TOO_LONG = "(Too long for Excel: see the CSV export.)"

SCHEMAS = "http://schemas.openxmlformats.org"
SPREADSHEET = f"{SCHEMAS}/spreadsheetml/2006/main"
RELATIONSHIPS = f"{SCHEMAS}/officeDocument/2006/relationships"
CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
FROZEN_HEADER = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    "</sheetView></sheetViews>"
)

# Excel reads `_x0041_` as an escape of its own. What has no entry here, XML cannot hold at all.
ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;", "_": "_x005F_"}
SPECIAL = re.compile(r"[&<>\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def excel_file(
    tables: Sequence[Table], selection: Selection, counts: Counter[str]
) -> Iterator[File]:
    with TemporaryFile() as file:
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as package:
            names: list[str] = []
            for table in tables:
                rows = chain.from_iterable(table.batches(selection, counts))
                for name, sheet in _sheets(table, rows):
                    names.append(name)
                    _write(package, f"xl/worksheets/sheet{len(names)}.xml", sheet)
            for path, xml in _index(names).items():
                _write(package, path, [xml.encode()])
        yield File("qbt.xlsx", read_back(file))


def _write(package: ZipFile, path: str, xml: Iterable[bytes]) -> None:
    with package.open(path, "w") as member:
        member.write(DECLARATION.encode())
        member.writelines(xml)


def _sheets(table: Table, rows: Iterator[Row]) -> Iterator[tuple[str, Iterator[bytes]]]:
    """A table that fills its sheet continues on another. Each must be read before the next."""
    yield table.name, _sheet(table, rows)
    for number, first in zip(count(2), rows):
        yield f"{table.name} ({number})", _sheet(table, chain([first], rows))


def _sheet(table: Table, rows: Iterator[Row]) -> Iterator[bytes]:
    yield f'<worksheet xmlns="{SPREADSHEET}">{FROZEN_HEADER}<sheetData>'.encode()
    size = 0
    for row in chain([table.header], islice(rows, SHEET_ROWS)):
        xml = f"<row>{''.join(map(_cell, row))}</row>".encode()
        yield xml
        size += len(xml)
        if size > SHEET_BYTES:
            break
    yield b"</sheetData></worksheet>"


def _cell(value: Any) -> str:
    """A string is marked as one, so it stays text even if it starts with `=`."""
    if value is None or value == "":
        return "<c/>"
    if not isinstance(value, str):
        return f"<c><v>{value}</v></c>"
    # Excel counts UTF-16 code units.
    too_long = len(value) > CELL_CHARACTERS // 2 and _code_units(value) > CELL_CHARACTERS
    text = TOO_LONG if too_long else SPECIAL.sub(_escaped, value)
    return f'<c t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _code_units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _escaped(special: re.Match[str]) -> str:
    return ESCAPES.get(special[0], "\N{REPLACEMENT CHARACTER}")


def _index(names: list[str]) -> dict[str, str]:
    """The parts that list the sheets, by path."""
    paths = [f"worksheets/sheet{number}.xml" for number in range(1, len(names) + 1)]
    sheets = "".join(
        f'<sheet name="{name}" sheetId="{number}" r:id="rId{number}"/>'
        for number, name in enumerate(names, 1)
    )
    types = "".join(
        f'<Override PartName="/xl/{path}" ContentType="{CONTENT_TYPE}.worksheet+xml"/>'
        for path in paths
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels"'
        ' ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{CONTENT_TYPE}.sheet.main+xml"/>'
        f"{types}</Types>",
        "_rels/.rels": _relationships("officeDocument", ["xl/workbook.xml"]),
        "xl/_rels/workbook.xml.rels": _relationships("worksheet", paths),
        "xl/workbook.xml": f'<workbook xmlns="{SPREADSHEET}" xmlns:r="{RELATIONSHIPS}">'
        f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>",
    }


def _relationships(kind: str, targets: list[str]) -> str:
    each = "".join(
        f'<Relationship Id="rId{number}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>'
        for number, target in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{each}</Relationships>'
