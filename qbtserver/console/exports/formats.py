"""The exports on offer: which tables each holds, and how they are written."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from qbtserver.console.exports.corpora import corpus, sung, tapped
from qbtserver.console.exports.files import File
from qbtserver.console.exports.schema import RESEARCH_TABLES
from qbtserver.console.exports.schema.derived import SCORES, TAPS
from qbtserver.console.exports.schema.paper import SONGS, TASKS, USERS
from qbtserver.console.exports.schema.sessions import PAYMENTS
from qbtserver.console.exports.schema.voice import VOICE_TAKES
from qbtserver.console.exports.selection import Selection
from qbtserver.console.exports.tables import Table
from qbtserver.console.exports.workbook import excel_file
from qbtserver.console.exports.writers import csv_files, sqlite_file

Writer = Callable[[Sequence[Table], Selection, Counter[str]], Iterator[File]]

CSV_NOTE = """\
CSV files are UTF-8 with a byte order mark, separated by commas and quoted as in RFC 4180.

- pandas: `pd.read_csv("songs.csv", keep_default_na=False, na_values=[""])`
- R: `read.csv("songs.csv", fileEncoding = "UTF-8-BOM", na.strings = "")`

**The escape.** So that a spreadsheet never runs text as a formula, a text cell gains one leading
apostrophe if it matches the regular expression `^'*(\\s*[=+\\-@]|[\\t\\r\\n])`. To undo this,
remove the first character of each text cell that starts with an apostrophe and matches it too,
as `qbt import_dataset` does. Numbers and lists of numbers are never escaped."""

ONSET_NOTE = """\
`queries/TITLE/ID.onset` holds the presses of the task with that `id`, in milliseconds from the
first. Beside it are the releases on the same clock (`.off_onset`) and the positions of the presses
in pixels (`.x_onset`, `.y_onset`), with `nan` for a missing value. A skipped task has no files."""

VOICE_NOTE = """\
`recordings/ID.*` is the original recording of the task with that `id`, and `transcriptions/ID.mid`
holds the notes heard in it. `voice_takes.csv` gives its method and articulation."""

CORPUS_NOTE = """\
`songs/` holds each song's likeliest melody, and `queries.list` pairs each query with it, leaving
out those whose song has none. A title is changed where a file system would refuse or confuse it.

    qbt evaluate --songs songs --queries queries.list"""

EXCEL_NOTE = """\
`qbt.xlsx` has a sheet for each table, and text is stored as text, with no escape. Excel cannot
hold control characters, which become U+FFFD, or more than 32,767 characters in a cell, which then
says so. The CSV and SQLite exports have neither limit. A table that fills its sheet continues on
another, such as `tasks (2)`."""


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    about: str
    write: Writer
    tables: tuple[Table, ...]
    notes: tuple[str, ...] = (CSV_NOTE,)
    owners_only: bool = False
    releasable: bool = True


FORMATS = {
    each.name: each
    for each in (
        Format(
            "csv",
            "CSV",
            "The paper's three tables, with details and scores in side tables.",
            csv_files,
            RESEARCH_TABLES,
        ),
        Format(
            "sqlite",
            "SQLite",
            "The same tables in one database file.",
            sqlite_file,
            RESEARCH_TABLES,
            notes=("The tables are in `qbt.db`. Text is stored as it is, with no escape.",),
        ),
        Format(
            "excel",
            "Excel",
            "The same tables in one workbook, with no separator or encoding to get wrong.",
            excel_file,
            RESEARCH_TABLES,
            notes=(EXCEL_NOTE,),
        ),
        Format(
            "onset",
            ".onset files",
            "A file for each take, as MIREX uses, with the ground truth and a query list.",
            partial(corpus, tapped),
            (SONGS, USERS, SCORES),
            notes=(ONSET_NOTE, CORPUS_NOTE, CSV_NOTE),
        ),
        Format(
            "voice",
            "Voice corpus",
            "Sung takes with their transcriptions, the ground truth and a query list.",
            partial(corpus, sung),
            (SONGS, USERS, TASKS, VOICE_TAKES, SCORES),
            notes=(VOICE_NOTE, CORPUS_NOTE, CSV_NOTE),
            releasable=False,
        ),
        Format(
            "taps",
            "Tidy taps",
            "A CSV file with a row for each tap.",
            csv_files,
            (TAPS, SONGS, USERS),
        ),
        Format(
            "scores",
            "Scores",
            "A CSV file with the right song's rank for each take.",
            csv_files,
            (SCORES, SONGS, USERS),
        ),
        Format(
            "payments",
            "Payment table",
            "Who finished, and how much they did. The only export with recruiter ids.",
            csv_files,
            (PAYMENTS,),
            owners_only=True,
            releasable=False,
        ),
    )
}
