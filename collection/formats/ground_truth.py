"""A song's melodies, from any kind of file that can hold them."""

from pathlib import Path

from .errors import FormatError
from .files import read_bytes
from .melody import find_melodies
from .midi import parse_voices
from .notes import Notes, Part
from .onset import parse_times

MELODY_SUFFIXES = (".mid", ".midi", ".kar", ".rmi", ".onset")


def read_melodies(path: Path | str) -> list[Notes]:
    """A file's melodies, best first. There is always at least one."""
    return [part.notes for part in parse_parts(read_bytes(path), Path(path).suffix)]


def parse_parts(data: bytes, suffix: str) -> list[Part]:
    if suffix.lower() == ".onset":
        return [Part("", Notes(parse_times(data)))]
    if suffix.lower() in MELODY_SUFFIXES:
        return find_melodies(parse_voices(data))
    raise FormatError("Unknown kind of file.")
