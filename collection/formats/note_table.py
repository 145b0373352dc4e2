"""Ground truth as a table of notes: the paper's CSV, and the 2013 MIDI converter's .txt."""

import re
from collections import defaultdict, deque
from itertools import dropwhile

import numpy as np

from .errors import FormatError
from .files import decode
from .numbers import parse_number
from .table import MissingHeader, parse_table, read_grids, top_rows
from .voices import Voice

COLUMNS = {
    "note": ("pitch", "note number", "midi note", "midi note number", "midi"),
    "on": ("note on", "on time", "note on time", "onset", "start", "start time"),
    "off": ("note off", "off time", "note off time", "offset", "end", "end time"),
}
CONVERTER_HEADING = "NoteOn Events"
LONGEST_USUAL_NOTE_SECONDS = 20

Note = tuple[float, float, int]  # start, end, pitch


def parse_note_table(data: bytes, suffix: str) -> Voice:
    """Rows of MIDI note number, on time and off time: in that order, or as a header names them."""
    try:
        table = parse_table(data, suffix, columns=COLUMNS, required=COLUMNS)
        rows = [(row.number, [*row.cells.values(), *row.surplus]) for row in table]
    except MissingHeader:
        rows = _rows_without_header(data, suffix)
    notes = []
    for number, cells in rows:
        try:
            notes.append(_note(*_three_numbers(cells)))
        except FormatError as error:
            raise FormatError(f"Row {number}: {error}") from None
    return _voice(notes)


def parse_converter_text(data: bytes) -> Voice:
    """Rows of `seconds,note,velocity` under the headings `NoteOn Events` and `NoteOff Events`."""
    text = decode(data).strip()
    if not text.startswith(CONVERTER_HEADING):
        raise FormatError(f"A .txt file of notes starts with “{CONVERTER_HEADING}”.")
    on_text, _, off_text = text.partition("NoteOff Events")
    ons, offs = (
        [_three_numbers(line.split(",")) for line in section.splitlines()[1:] if line.strip()]
        for section in (on_text, off_text)
    )
    releases: dict[float, deque[float]] = defaultdict(deque)
    for time, pitch, _ in sorted(offs + [event for event in ons if not event[2]]):
        releases[pitch].append(time)
    notes = []
    for time, pitch, velocity in ons:
        if velocity:
            end = releases[pitch].popleft() if releases[pitch] else time
            notes.append(_note(pitch, time, max(time, end)))
    return _voice(notes)


def _rows_without_header(data: bytes, suffix: str) -> list[tuple[int, list[str]]]:
    """Every row from the first that has more than one number. Those above it are headings."""
    for grid in read_grids(data, suffix):
        if any(map(_is_all_numbers, top_rows(grid))):
            rows = [
                (number, cells) for number, cells in enumerate(grid, 1) if "".join(cells).strip()
            ]
            return list(dropwhile(lambda row: _count_numbers(row[1]) < 2, rows))
    raise MissingHeader("This table has no rows of MIDI note number, on time and off time.")


def _is_all_numbers(cells: list[str]) -> bool:
    return _count_numbers(cells) == sum(bool(cell.strip()) for cell in cells) >= 3


def _count_numbers(cells: list[str]) -> int:
    return sum(bool(re.fullmatch(r"[-+]?[.,]?\d[\d.,eE+-]*", cell.strip())) for cell in cells)


def _three_numbers(cells: list[str]) -> list[float]:
    numbers = [parse_number(cell) for cell in cells if cell.strip()]
    if len(numbers) != 3 or np.isnan(numbers).any():
        raise FormatError(f"“{','.join(cells)[:60]}” should be three numbers.")
    return numbers


def _note(pitch: float, start: float, end: float) -> Note:
    if not (pitch.is_integer() and 0 <= pitch <= 127):
        raise FormatError(f"{pitch:g} is not a MIDI note number, from 0 to 127.")
    if end < start:
        raise FormatError(f"The note ends at {end:g}, before it starts at {start:g}.")
    return start, end, int(pitch)


def _voice(notes: list[Note]) -> Voice:
    if not notes:
        raise FormatError("The file has no notes.")
    starts, ends, pitches = np.array(sorted(notes)).T
    if np.median(ends - starts) > LONGEST_USUAL_NOTE_SECONDS:
        raise FormatError("The times look like milliseconds or ticks, but must be seconds.")
    return Voice(starts, ends, pitches.astype(np.int16))
