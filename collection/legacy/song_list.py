"""The study's songs as the client wants them: ASCII text, and files with URL-safe names."""

import csv
import io
import unicodedata

from django.db.models import QuerySet

from collection.models import Song, Study

HEADER = ("Song Title", "Artist", "Year", "Filename", "Lyrics")
# What iOS 6 can play.
SUFFIXES = {"audio/mpeg": "mp3", "audio/mp4": "m4a", "audio/wav": "wav"}
PLAIN = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "ß": "ss"}
    | {"æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L"}
)


def file_names(songs: QuerySet[Song]) -> dict[Song, str | None]:
    """Each song's file, or None if it has no sound that the client could play."""
    with_notes = set(songs.filter(melodies__in_use=True).values_list("pk", flat=True))
    names: dict[Song, str | None] = {}
    for song in songs.select_related("recording").order_by("pk"):
        synthesised = "wav" if song.pk in with_notes else None
        suffix = SUFFIXES.get(song.recording.content_type) if song.recording else synthesised
        names[song] = f"{song.pk}.{suffix}" if suffix else None
    return names


def lyrics_csv(study: Study) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(HEADER)
    for song, name in file_names(study.songs.all()).items():
        if name:
            cue = _ascii(song.lyrics or song.song_title)
            writer.writerow([ascii_title(song), _ascii(song.artist), song.year, name, cue])
    return text.getvalue().encode("ascii")


def ascii_title(song: Song) -> str:
    """The client sends this back to name the song, so a title that lost letters gains the id."""
    title = song.song_title
    return title if title.isascii() else f"{_ascii(title)} #{song.pk}"


def _ascii(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.translate(PLAIN))
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return unaccented.encode("ascii", errors="replace").decode()
