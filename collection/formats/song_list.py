"""Song lists: a row for each song, with its lyrics and the names of its files."""

import re
from dataclasses import dataclass

from .audio import SUFFIXES as AUDIO_SUFFIXES
from .errors import FormatError
from .ground_truth import GROUND_TRUTH_SUFFIXES
from .table import Row, parse_table

COLUMNS = {
    "song title": ("title", "song", "song name"),
    "artist": ("artists", "performer", "singer", "composer"),
    "year": (),
    "lyrics": ("lyric", "words"),
    "filename": ("file",),
    "audio": ("audio file", "audio filename", "recording"),
    "ground truth": ("ground truth file", "midi", "midi file", "melody", "melody file"),
    "start time": ("start",),
    "end time": ("end",),
    "song section": ("section",),
}
FILE_COLUMNS = ("filename", "audio", "ground truth")
SECTIONS = {"": "", "mt": "MT", "maintheme": "MT", "theme": "MT", "c": "C", "chorus": "C"}
OTHER_SECTION = "O"
NOT_GIVEN = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown"}
LONGEST_USUAL_SONG_SECONDS = 20 * 60

_TIME = re.compile(r"(?:(?:(\d{1,2}):)?(\d{1,3}):)?(\d{1,5}(?:[.,]\d*)?|[.,]\d+)\s*(?:s|secs?)?")
_WHOLE_MINUTES = re.compile(r"(\d{1,2}):(\d\d):00")


@dataclass(frozen=True)
class ListedSong:
    title: str
    artist: str
    year: int | None
    lyrics: str
    start_time: float | None
    end_time: float | None
    song_section: str
    filename: str  # Of its recording or its ground truth.
    audio: str
    ground_truth: str


def parse_song_rows(data: bytes, suffix: str) -> list[Row]:
    """Raises `MissingHeader` if the table is not a song list."""
    rows = parse_table(data, suffix, columns=COLUMNS, required=["song title"])
    _restore_typed_times(rows)
    return rows


def parse_song(row: Row) -> ListedSong:
    if row.surplus:
        raise FormatError(
            f"“{row.surplus[0][:40]}” is beyond the last column. "
            "Text that holds the separator needs quotation marks around it."
        )
    cells = {name: row.cells.get(name, "").strip() for name in COLUMNS}
    if not cells["song title"]:
        raise FormatError("The title is missing.")
    start, end = parse_time(cells["start time"]), parse_time(cells["end time"])
    if start is not None and end is not None and end < start:
        raise FormatError(
            f"It ends at {cells['end time']}, before it starts at {cells['start time']}."
        )
    section = re.sub(r"[\W_]", "", _given(cells["song section"]).casefold())
    filename, audio, ground_truth = (_given(cells[name]) for name in FILE_COLUMNS)
    if filename.lower().endswith(AUDIO_SUFFIXES):
        audio = audio or filename
    elif filename.lower().endswith(GROUND_TRUTH_SUFFIXES):
        ground_truth = ground_truth or filename
    return ListedSong(
        title=cells["song title"],
        artist=cells["artist"],
        year=_year(cells["year"]),
        lyrics="\n".join(line.strip() for line in cells["lyrics"].splitlines()),
        start_time=start,
        end_time=end,
        song_section=SECTIONS.get(section, OTHER_SECTION),
        filename=filename,
        audio=audio,
        ground_truth=ground_truth,
    )


def parse_time(text: str) -> float | None:
    """Seconds from `83`, `83.5`, `1:23`, `1:23,5` or `0:01:23`."""
    if not _given(text):
        return None
    match = _TIME.fullmatch(text.strip())
    if match:
        hours, minutes, seconds = (float(part.replace(",", ".")) for part in match.groups("0"))
        if seconds < 60 or ":" not in text:
            return round(hours * 3600 + minutes * 60 + seconds, 6)
    raise FormatError(f"“{text[:30]}” is not a time. Write it as 1:23, or as 83 seconds.")


def _restore_typed_times(rows: list[Row]) -> None:
    """Spreadsheets save a typed 1:23 as 01:23:00. A list whose every time is so is put back."""
    places = [
        (row.cells, name)
        for row in rows
        for name in ("start time", "end time")
        if ":" in row.cells.get(name, "")
    ]
    matches = [_WHOLE_MINUTES.fullmatch(cells[name].strip()) for cells, name in places]
    typed = [(int(match[1]), int(match[2])) for match in matches if match]
    longest = max((hours * 3600 + minutes * 60 for hours, minutes in typed), default=0)
    if len(typed) == len(places) and longest >= LONGEST_USUAL_SONG_SECONDS:
        for (cells, name), (minutes, seconds) in zip(places, typed, strict=True):
            cells[name] = f"{minutes}:{seconds:02}"


def _year(text: str) -> int | None:
    if not _given(text):
        return None
    match = re.fullmatch(r"(\d{3,4})(?:[.,]0{1,2})?|([12])[,.'\s](\d{3})", text)
    if not match:
        raise FormatError(f"“{text[:30]}” is not a year. Write four digits, or leave it empty.")
    return int("".join(match.groups("")))


def _given(text: str) -> str:
    return "" if text.strip().casefold() in NOT_GIVEN else text
