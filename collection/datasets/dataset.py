"""A data set's rows as text, whichever form it came in."""

import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from collection.datasets import voices
from collection.formats import FormatError
from collection.models import Participant, Song, Task

THREE_TABLES = {
    "songs": Song.PAPER_COLUMNS,
    "users": Participant.PAPER_COLUMNS,
    "tasks": Task.PAPER_COLUMNS,
}
# What is read of each table. A side table's key comes first.
COLUMNS = {
    "songs": ("id", *Song.PAPER_COLUMNS, "title"),
    "users": ("id", *Participant.PAPER_COLUMNS),
    "tasks": ("id", *Task.PAPER_COLUMNS, "created_at"),
    "song_details": ("song_title", "lyrics", "published"),
    "user_details": ("user_id", "study", "preview", "may_reuse", "may_publish"),
    "task_details": (
        *("task_id", "upload_id", "received_at", "excluded", "cue", "pad_width", "pad_height"),
        *("pointer_type", "clock_step_ms", "input_lag_ms", "interruptions", "plays", "flags"),
    ),
    "melodies": ("song_title", "position", "label", "in_use", "onsets", "durations", "pitches"),
    "studies": ("study", "title"),
    "study_songs": ("study", "song_title"),
    "answers": ("user_id", "position", "question", "answer"),
    "voice_takes": (
        *("task_id", "recording", "onsets", "durations", "pitches"),
        *voices.REQUIRED,
        *voices.OPTIONAL,
    ),
}
# Table: the side table that has one row for each of its rows, and the column that it joins.
DETAILS = {
    "songs": ("song_details", "song_title"),
    "users": ("user_details", "user_id"),
    "tasks": ("task_details", "id"),
}


class Record(NamedTuple):
    table: str
    number: int
    fields: dict[str, str | None]

    def __str__(self) -> str:
        return f"{self.table}, row {self.number}"

    def as_it_came(self) -> bytes:
        return json.dumps(self.fields, ensure_ascii=False).encode()


class Dataset:
    def __init__(self, database: sqlite3.Connection, folder: Path, *, from_csv: bool) -> None:
        self.folder, self.from_csv = folder, from_csv
        self._database = database
        database.text_factory = lambda text: text.decode(errors="replace")
        if "digest" in self._all_columns("tasks") and self._all_columns("django_migrations"):
            raise FormatError(
                "This is a qbtserver's own database. Import an export of it, "
                "or move it whole with qbt backup and qbt restore."
            )
        self._columns = {name: self._columns_of(name) for name in COLUMNS}
        self.is_ours = self.has("user_details", "user_id")
        # The Rails server's songs table is not the published one, and has `title` for its key.
        self.is_rails = "title" in self._columns["songs"] and not self.has("songs", "song_title")
        keys = {"songs": "title" if self.is_rails else "song_title", "users": "user_id"}
        for table, column in (*keys.items(), ("tasks", "tap_data")):
            if not self.has(table, column):
                raise FormatError(f"It holds no {table} table with a {column} column.")

    def has(self, table: str, column: str) -> bool:
        return column in self._columns[table]

    def missing_columns(self) -> list[str]:
        return [
            f"{table}.{column}"
            for table, columns in THREE_TABLES.items()
            for column in columns
            if not self.has(table, column) and not (self.is_rails and table == "songs")
        ]

    def records(self, table: str) -> Iterator[Record]:
        """A row of the three tables comes with its details. An absent table has no rows."""
        names = self._columns[table]
        if not names:
            return
        picked, join = [f"own.{name}" for name in names], ""
        details, key = DETAILS.get(table, ("", ""))
        if details and self.has(table, key) and self.has(details, COLUMNS[details][0]):
            their_key, *more = self._columns[details]
            picked += [f"details.{name}" for name in more]
            names = [*names, *more]
            join = f"LEFT JOIN {details} AS details ON details.{their_key} = own.{key}"
        query = f"SELECT own.rowid, {', '.join(picked)} FROM {table} AS own {join} ORDER BY 1"
        for number, *values in self._database.execute(query):
            yield Record(table, number, dict(zip(names, map(_text, values), strict=True)))

    def _columns_of(self, table: str) -> list[str]:
        """A table that has a side table's name but not its key is someone else's."""
        present = self._all_columns(table)
        if table not in THREE_TABLES and COLUMNS[table][0] not in present:
            return []
        return [column for column in COLUMNS[table] if column in present]

    def _all_columns(self, table: str) -> set[str]:
        return {row[1].lower() for row in self._database.execute(f"PRAGMA table_info({table})")}


def _text(value: object) -> str | None:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return None if value is None else str(value)
