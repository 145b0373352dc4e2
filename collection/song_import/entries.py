"""Reading one song: its ground truth, its recording and its words."""

import hashlib
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from collection.formats import FormatError, audio, parse_parts
from collection.formats.ground_truth import GROUND_TRUTH_SUFFIXES, MAX_GROUND_TRUTH_BYTES
from collection.formats.note_table import CONVERTER_HEADING
from collection.formats.song_list import ListedSong
from collection.formats.sources import Source
from collection.formats.table import MissingHeader

from .finding import Finder, split_suffix
from .plan import AudioFile, Entry, PackedMelody

MAX_AUDIO_BYTES = 200 * 2**20
MAX_AUDIO_SECONDS = 20 * 60
MAX_NAME_LENGTH = 240  # Leaves room for a suffix in a column of 255.
MAX_LYRICS_LENGTH = 10_000

# Control characters, and the bytes of a file name that were not text. No database takes them all.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")


def printable(text: str) -> str:
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("\ufffd", text))


class EntryReader:
    def __init__(self, source: Source, method: str) -> None:
        self._source = source
        self._method = method
        self.used: set[str] = set()  # The files that rows have named.

    def is_ground_truth(self, name: str) -> bool:
        """By its suffix; but most .txt files are prose, so those are looked into."""
        suffix = split_suffix(name)[1]
        if suffix != ".txt":
            return suffix in GROUND_TRUTH_SUFFIXES
        try:
            return CONVERTER_HEADING.encode() in self._source.read(name, MAX_GROUND_TRUTH_BYTES)
        except FormatError:
            return False

    def from_file(self, name: str, recording: str | None) -> Entry:
        try:
            melodies = self._melodies(name)
        except MissingHeader:
            raise FormatError(
                "This table is neither a song list, with a “Title” column, "
                "nor rows of MIDI note number, on time and off time."
            ) from None
        title = _name("title", split_suffix(posixpath.basename(name))[0])
        sound = self._audio(recording) if recording else None
        return Entry(printable(name), title, _filename(recording or name), melodies, sound)

    def from_row(self, where: str, song: ListedSong, finder: Finder) -> tuple[Entry, str]:
        """The song, and a warning about what it lacks, if anything."""
        ground_truth, recording, warning = self._files_of(song, finder)
        for name in filter(None, (ground_truth, recording)):
            if self._source.leads_outside(name):
                raise FormatError(f"{printable(name)} is a link to outside the list's folder.")
            self.used.add(name)
        if len(song.lyrics) > MAX_LYRICS_LENGTH:
            raise FormatError(
                f"The lyrics are longer than the limit of {MAX_LYRICS_LENGTH:,} characters."
            )
        if not (ground_truth or recording or song.lyrics):
            raise FormatError(
                f"“{printable(song.title)}” has no ground truth, recording or lyrics."
            )
        with _naming(ground_truth):
            melodies = self._melodies(ground_truth) if ground_truth else ()
        entry = Entry(
            where,
            _name("title", song.title),
            _filename(recording or song.filename or ground_truth or ""),
            melodies,
            self._audio(recording) if recording else None,
            artist=_name("artist", song.artist, required=False),
            year=song.year,
            lyrics=printable(song.lyrics),
            start_time=song.start_time,
            end_time=song.end_time,
            song_section=song.song_section,
        )
        if not melodies:
            warning = f"“{entry.title}” has no ground truth, so its takes cannot be scored yet."
        return entry, warning

    def _files_of(self, song: ListedSong, finder: Finder) -> tuple[str | None, str | None, str]:
        """A row's ground truth and recording: as typed, or named like its other file or title."""
        suffix = split_suffix(song.filename)[1]
        typed_truth = song.ground_truth or (
            song.filename if suffix in GROUND_TRUTH_SUFFIXES else ""
        )
        typed_audio = song.audio or (song.filename if suffix in audio.SUFFIXES else "")
        stems = [_stem(name) for name in (song.filename, typed_audio, typed_truth) if name] + [
            song.title
        ]

        truths = finder.find(typed_truth, stems, GROUND_TRUTH_SUFFIXES)
        ground_truth = next(
            (name for name in truths if typed_truth or self.is_ground_truth(name)), None
        )
        recording = next(finder.find(typed_audio, stems, audio.SUFFIXES), None)
        if typed_truth and not ground_truth:
            raise _not_found(typed_truth)
        if typed_audio and not recording:
            # A published data set names its recordings but cannot include them.
            if ground_truth and not finder.suffixes & set(audio.SUFFIXES):
                return (
                    ground_truth,
                    None,
                    f"“{printable(typed_audio)}” is not here, so the notes are played instead.",
                )
            raise _not_found(typed_audio)
        if song.filename and not (ground_truth or recording):
            raise _not_found(song.filename)
        return ground_truth, recording, ""

    def _melodies(self, name: str) -> tuple[PackedMelody, ...]:
        data = self._source.read(name, MAX_GROUND_TRUTH_BYTES)
        parts = parse_parts(data, split_suffix(name)[1], self._method)
        return tuple(PackedMelody(part.label, part.notes.to_bytes(), part.chosen) for part in parts)

    def _audio(self, name: str) -> AudioFile:
        with _naming(name):
            if split_suffix(name)[1] not in audio.SUFFIXES:
                raise FormatError(f"A recording must be one of {', '.join(audio.SUFFIXES)}.")
            data = self._source.read(name, MAX_AUDIO_BYTES)
            if audio.audio_available():
                audio.decode_audio(data, max_seconds=MAX_AUDIO_SECONDS, rate=audio.MIN_RATE)
            elif not data:
                raise FormatError("The file is empty.")
        return AudioFile(name, hashlib.sha256(data).hexdigest())


@contextmanager
def _naming(name: str | None) -> Iterator[None]:
    """Put the file's name in an error's message."""
    try:
        yield
    except FormatError as error:
        raise FormatError(f"{printable(name or '')}: {error}") from error


def _not_found(typed: str) -> FormatError:
    return FormatError(f"“{printable(typed)}” is not in the list's folder or zip.")


def _stem(typed: str) -> str:
    name = posixpath.basename(typed.replace("\\", "/"))
    stem, suffix = split_suffix(name)
    return stem if suffix in (*GROUND_TRUTH_SUFFIXES, *audio.SUFFIXES) else name


def _filename(name: str) -> str:
    return printable(posixpath.basename(name))[-MAX_NAME_LENGTH:]


def _name(what: str, text: str, *, required: bool = True) -> str:
    name = printable(" ".join(text.split()))
    if required and not name:
        raise FormatError(f"The {what} is missing.")
    if len(name) > MAX_NAME_LENGTH:
        raise FormatError(f"The {what} is longer than the limit of {MAX_NAME_LENGTH} characters.")
    return name
