"""A song's melodies, from any kind of file that can hold them."""

from pathlib import Path

from .errors import FormatError
from .files import check_size, read_bytes
from .melody import DEFAULT_METHOD, find_melodies
from .midi import parse_voices
from .note_table import parse_converter_text, parse_note_table
from .notes import Notes, Part
from .onset import parse_times
from .table import TABLE_SUFFIXES

MIDI_SUFFIXES = (".mid", ".midi", ".kar", ".rmi")
# Files that can only be ground truth. A table or a .txt file may well be something else.
MELODY_SUFFIXES = (*MIDI_SUFFIXES, ".onset")
# Every kind that is read, the most informative first.
GROUND_TRUTH_SUFFIXES = (*MIDI_SUFFIXES, *TABLE_SUFFIXES, ".onset", ".txt")

MAX_GROUND_TRUTH_BYTES = 4 * 2**20
MAX_HOURS = 6


def read_melodies(path: Path | str, method: str = DEFAULT_METHOD) -> list[Notes]:
    """A file's melodies, best first. There is always at least one."""
    data = read_bytes(path, MAX_GROUND_TRUTH_BYTES)
    return [part.notes for part in parse_parts(data, Path(path).suffix, method)]


def parse_parts(data: bytes, suffix: str, method: str = DEFAULT_METHOD) -> list[Part]:
    """Like `read_melodies`, for a file's content, with labels and the method's choice."""
    check_size(len(data), MAX_GROUND_TRUTH_BYTES)
    parts = _parse(data, suffix.lower(), method)
    if not len(parts[0].notes):
        raise FormatError("The file has no notes.")
    if any(part.notes.seconds > MAX_HOURS * 3600 for part in parts):
        raise FormatError(f"The song lasts longer than the limit of {MAX_HOURS} hours.")
    return parts


def _parse(data: bytes, suffix: str, method: str) -> list[Part]:
    if suffix in MIDI_SUFFIXES:
        return find_melodies(parse_voices(data), method)
    if suffix in TABLE_SUFFIXES:
        return find_melodies([parse_note_table(data, suffix)])
    if suffix == ".txt":
        return find_melodies([parse_converter_text(data)])
    if suffix == ".onset":
        return [Part("", Notes(parse_times(data)))]
    raise FormatError("Ground truth must be a MIDI file, an .onset file or a CSV file of notes.")
