"""From a plan to rows, in transactions short enough that participants' uploads never wait."""

import hashlib
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import compress
from typing import Any

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.db import IntegrityError, connection, transaction
from django.db.models import Model

from collection.bulk import insert_rows
from collection.formats import FormatError
from collection.formats.audio import CONTENT_TYPES
from collection.formats.sources import Source
from collection.models import Melody, Recording, Revision, Song

from .entries import MAX_AUDIO_BYTES, printable
from .finding import split_suffix
from .plan import DETAILS, AudioFile, Entry, Outcome, Plan, Progress, Report, Result
from .reading import open_source
from .titles import BLANK, Titles

BATCH_SONGS = 400
BATCH_BYTES = 2**20


def preview(plan: Plan, *, owner: User | None = None) -> Report:
    """What `store` would do now. Nothing is written."""
    titles = Titles(owner)
    results = [result for batch in _batches(plan.entries) for result in titles.place(batch)]
    return Report.of(plan, results)


def store(
    plan: Plan, *, owner: User | None = None, published: bool = False, progress: Progress = iter
) -> Report:
    """Store the plan's songs, each whole or not at all. After an interruption, run it again."""
    titles = Titles(owner)
    results: list[Result] = []
    with open_source(plan.path) as source:
        for batch in _batches(progress(plan.entries)):
            placed = titles.place(batch)
            try:
                _write(placed, source, owner, published)
            except IntegrityError:  # Another import has just taken one of the titles.
                titles = Titles(owner)
                placed = titles.place(batch)
                _write(placed, source, owner, published)
            results += placed
    # A song that the source holds twice has the id of its first copy.
    ids = {result.title: result.song_id for result in results if result.song_id}
    for result in results:
        result.song_id = ids[result.title]
    return Report.of(plan, results)


@transaction.atomic
def choose_melodies(song: Song, melody_ids: Collection[int]) -> None:
    """Search and score the song by these of its melodies, and no others."""
    chosen = song.melodies.filter(pk__in=melody_ids)
    if not melody_ids or chosen.count() != len(set(melody_ids)):
        raise ValueError("Choose at least one of this song's own tracks.")
    song.melodies.update(in_use=False)
    chosen.update(in_use=True)
    Revision.advance(Revision.SONGS)


def _batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    batch: list[Entry] = []
    size = 0
    for entry in entries:
        batch.append(entry)
        size += sum(len(melody.packed_notes) for melody in entry.melodies)
        if len(batch) == BATCH_SONGS or size > BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _write(results: list[Result], source: Source, owner: User | None, published: bool) -> None:
    changed = [result for result in results if result.outcome is not Outcome.UNCHANGED]
    if not changed:
        return
    # Files are saved and rows are built first, while others can still write to the database.
    common = {"owner_id": owner and owner.pk, "published": published}
    rows = [
        {"song_title": result.title, **_columns(result.entry, source), **common}
        for result in changed
    ]
    completes = [result.outcome is Outcome.COMPLETED for result in changed]
    with _taking_turns():
        _insert(Song, [row for row, done in zip(rows, completes, strict=True) if not done])
        for row in compress(rows, completes):
            _complete(row)
        songs = Song.objects.filter(song_title__in=[result.title for result in changed])
        ids = dict(songs.values_list("song_title", "pk"))
        melodies = [
            {"song_id": ids[result.title], "position": position, **melody._asdict()}
            for result in changed
            for position, melody in enumerate(result.entry.melodies)
        ]
        _insert(Melody, melodies)
        Revision.advance(Revision.SONGS)
    for result in changed:
        result.song_id = ids[result.title]


@contextmanager
def _taking_turns() -> Iterator[None]:
    """A transaction, then a pause as long, since SQLite's waiting writers only poll for a gap."""
    with transaction.atomic():
        started = time.monotonic()
        yield
    time.sleep(time.monotonic() - started)


def _insert(model: type[Model], rows: list[dict[str, Any]]) -> None:
    """Like `bulk_create`, which would hold the write lock while it builds its SQL."""
    defaults = {
        field.attname: field.get_db_prep_save(field.get_default(), connection)
        for field in model._meta.concrete_fields
        if not field.primary_key
    }
    insert_rows(model._meta.db_table, defaults, [[*(defaults | row).values()] for row in rows])


def _columns(entry: Entry, source: Source) -> dict[str, Any]:
    recording_id = _recording(entry.audio, source).pk if entry.audio else None
    details = {name: getattr(entry, name) for name in DETAILS}
    return {"filename": entry.filename, "recording_id": recording_id, **details}


def _complete(row: dict[str, Any]) -> None:
    """Fill the blanks of the stored song that has this title."""
    song = Song.objects.select_for_update().get(song_title=row["song_title"])
    if song.melodies.exists():
        raise IntegrityError("Another import has completed the song.")
    for name in (*DETAILS, "filename", "recording_id"):
        if getattr(song, name) in BLANK:
            setattr(song, name, row[name])
    song.published |= row["published"]
    song.save()


def _recording(audio: AudioFile, source: Source) -> Recording:
    if known := Recording.objects.filter(sha256=audio.sha256).first():
        return known
    data = source.read(audio.name, MAX_AUDIO_BYTES)
    if hashlib.sha256(data).hexdigest() != audio.sha256:
        raise FormatError(f"{printable(audio.name)} changed during the import. Run it again.")
    suffix = split_suffix(audio.name)[1]
    recording = Recording(sha256=audio.sha256, content_type=CONTENT_TYPES[suffix])
    recording.file.save(audio.sha256 + suffix, ContentFile(data))
    return recording
