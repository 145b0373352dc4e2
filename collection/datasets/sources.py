"""Finding a data set's tables in a database, a folder or a zip, and reading them all alike."""

import csv
import sqlite3
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from collection.datasets.dataset import COLUMNS, THREE_TABLES, Dataset
from collection.datasets.escape import unescape
from collection.datasets.manifest import MANIFEST, checked_manifest
from collection.formats import FormatError
from collection.formats.audio import SUFFIXES as AUDIO_SUFFIXES
from collection.formats.files import check_size, read_bytes
from collection.formats.sources import ZIP_ERRORS
from collection.formats.table import TABLE_SUFFIXES, MissingHeader, parse_table

DATABASE_SUFFIXES = (".db", ".sqlite", ".sqlite3")
MAX_UNPACKED_BYTES = 16 * 2**30
MAX_FOREIGN_CSV_BYTES = 200 * 2**20  # These are read whole, to find their separator and header.
MAX_CELL_CHARACTERS = 2**24

# The published files' names are not known, so the three tables are also found by their headers.
TELLING_COLUMNS = {
    "tasks": ("tap_data", "user_id", "song_title"),
    "users": ("user_id", "age"),
    "songs": ("artist",),
}


@contextmanager
def open_dataset(path: Path) -> Iterator[Dataset]:
    """Raises FormatError, also from the body if a database turns out to be damaged."""
    if not path.exists():
        raise FormatError("There is no such file or folder.")
    if path.suffix.lower() in TABLE_SUFFIXES:
        raise FormatError("Give the folder that holds the files of songs, users and tasks.")
    with TemporaryDirectory() as scratch:
        if path.suffix.lower() == ".zip":
            path = _unpack(path, Path(scratch))
        try:
            database, file = _from_folder(path) if path.is_dir() else (_open(path), path)
            with closing(database):
                yield Dataset(database, file.parent, from_csv=file.suffix.lower() in TABLE_SUFFIXES)
        except sqlite3.DatabaseError as error:
            raise FormatError(f"This cannot be read as an SQLite database: {error}.") from error


def _unpack(path: Path, folder: Path) -> Path:
    wanted = (*TABLE_SUFFIXES, *DATABASE_SUFFIXES, *AUDIO_SUFFIXES, "-wal", MANIFEST)
    try:
        with zipfile.ZipFile(path) as archive:
            members = [
                each for each in archive.infolist() if each.filename.lower().endswith(wanted)
            ]
            check_size(sum(member.file_size for member in members), MAX_UNPACKED_BYTES)
            archive.extractall(folder, members)
    except FormatError:
        raise
    except (*ZIP_ERRORS, OSError) as error:
        raise FormatError(
            f"The zip is damaged or incomplete, or the disk is full: {error}."
        ) from error
    return folder


def _open(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def _from_folder(folder: Path) -> tuple[sqlite3.Connection, Path]:
    """The tables as a database, and one of the files that they came from."""
    files = sorted(
        file
        for file in folder.rglob("*")
        if file.is_file() and not file.name.startswith((".", "~"))
    )
    manifest = checked_manifest([file for file in files if file.name == MANIFEST])
    if manifest and manifest.format == "csv":
        return _load(_exported_tables(manifest.files)), manifest.files[0]
    if manifest:
        files = manifest.files
    databases = [file for file in files if file.suffix.lower() in DATABASE_SUFFIXES]
    if len(databases) > 1:
        raise FormatError(f"It holds several databases. Give one of them: {_names(databases)}.")
    if databases:
        return _open(databases[0]), databases[0]
    tables = [file for file in files if file.suffix.lower() in TABLE_SUFFIXES]
    if not tables:
        raise FormatError(
            "It holds neither an SQLite database nor CSV files. For a backup, use qbt restore."
        )
    return _load(_foreign_tables(tables)), tables[0]


Table = tuple[str, Sequence[str], Iterable[tuple[int, Iterable[str]]]]  # Rows with their numbers.


def _load(tables: Iterable[Table]) -> sqlite3.Connection:
    database = sqlite3.connect("")  # A temporary file, so that size costs no memory.
    for name, header, rows in tables:
        columns = ", ".join(f'"{column}"' for column in header)
        database.execute(f"CREATE TABLE {name} ({columns})")
        database.executemany(
            f"INSERT INTO {name} (rowid, {columns}) VALUES (?{', ?' * len(header)})",
            ((number, *(unescape(cell) or None for cell in cells)) for number, cells in rows),
        )
    return database


def _exported_tables(files: list[Path]) -> Iterator[Table]:
    """Their checksums have shown that they are just as we wrote them."""
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    for file in files:
        if file.suffix == ".csv" and file.stem in COLUMNS:
            with file.open(encoding="utf-8-sig", newline="") as text:
                rows = csv.reader(text)
                yield file.stem, next(rows), enumerate(rows, start=2)


def _foreign_tables(files: list[Path]) -> Iterator[Table]:
    for name in COLUMNS:
        named = [file for file in files if file.stem.lower() == name]
        unnamed = [file for file in files if file.stem.lower() not in COLUMNS]
        found = {}
        for file in named or (unnamed if name in THREE_TABLES else []):
            try:
                found[file] = _foreign_table(name, file)
            except FormatError as error:
                if named or not isinstance(error, MissingHeader):
                    raise FormatError(f"{file.name}: {error}") from error
        if len(found) > 1:
            raise FormatError(f"Several files could be the {name} table: {_names(found)}.")
        yield from found.values()


def _foreign_table(name: str, file: Path) -> Table:
    data = read_bytes(file, MAX_FOREIGN_CSV_BYTES)
    if not data.strip():
        raise MissingHeader("The file is empty.")
    rows = parse_table(
        data,
        file.suffix,
        columns=dict.fromkeys(COLUMNS[name], ()),
        required=() if file.stem.lower() == name else TELLING_COLUMNS[name],
    )
    header = list(rows[0].cells) if rows else COLUMNS[name]
    if not header:
        raise FormatError(f"No header row near the top names the columns of {name}.")
    for row in rows:
        if row.surplus:
            raise FormatError(
                f"Row {row.number} has more cells than the header. "
                "Text that holds the separator needs quotation marks around it."
            )
    return name, header, [(row.number, map(str.strip, row.cells.values())) for row in rows]


def _names(files: Iterable[Path]) -> str:
    return ", ".join(f"{file.parent.name}/{file.name}" for file in files)
