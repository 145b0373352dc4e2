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


def tidy(name: str) -> str:
    return printable(" ".join(name.split()))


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
        ground_truth, recording = self._files_of(song, finder)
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
            return entry, f"“{entry.title}” has no ground truth, so its takes cannot be scored yet."
        if song.audio and not recording:
            return entry, f"“{printable(song.audio)}” is not here, so the notes are played instead."
        return entry, ""

    def _files_of(self, song: ListedSong, finder: Finder) -> tuple[str | None, str | None]:
        """A row's ground truth and recording: as typed, or named like its other file or title."""
        typed = filter(None, (song.filename, song.audio, song.ground_truth))
        stems = [*map(_stem, typed), song.title]
        truths = finder.find(song.ground_truth, stems, GROUND_TRUTH_SUFFIXES)
        ground_truth = next(filter(self.is_ground_truth, truths), None)
        recording = next(finder.find(song.audio, stems, audio.SUFFIXES), None)

        if song.ground_truth and not ground_truth:
            raise _not_found(song.ground_truth, "ground truth")
        # A published data set names its recordings, but may include none of them.
        is_excused = ground_truth and finder.suffixes.isdisjoint(audio.SUFFIXES)
        if song.audio and not recording and not is_excused:
            raise _not_found(song.audio, "recording")
        if song.filename and not (ground_truth or recording):
            raise _not_found(song.filename, "recording or ground truth")
        return ground_truth, recording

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


def _not_found(typed: str, kind: str) -> FormatError:
    return FormatError(f"The list's folder or zip has no {kind} named “{printable(typed)}”.")


def _stem(typed: str) -> str:
    name = posixpath.basename(typed.replace("\\", "/"))
    stem, suffix = split_suffix(name)
    return stem if suffix in (*GROUND_TRUTH_SUFFIXES, *audio.SUFFIXES) else name


def _filename(name: str) -> str:
    return printable(posixpath.basename(name))[-MAX_NAME_LENGTH:]


def _name(what: str, text: str, *, required: bool = True) -> str:
    name = tidy(text)
    if required and not name:
        raise FormatError(f"The {what} is missing.")
    if len(name) > MAX_NAME_LENGTH:
        raise FormatError(f"The {what} is longer than the limit of {MAX_NAME_LENGTH} characters.")
    return name
