"""Exports that `qbt evaluate` reads: queries, their ground truth, and a list that pairs them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from tempfile import TemporaryFile
from typing import NamedTuple

from collection.formats.midi_writer import to_midi
from collection.formats.notes import Notes
from collection.formats.onset import format_taps
from collection.formats.query_list import format_query_list
from collection.models import Melody
from qbtserver.console.exports.files import File, read_back
from qbtserver.console.exports.names import file_names
from qbtserver.console.exports.schema.voice import recording_path, voice_takes
from qbtserver.console.exports.selection import Selection
from qbtserver.console.exports.tables import BATCH, Table
from qbtserver.console.exports.writers import csv_files

Names = dict[str, str]  # Each song's file name, by its title.


class Query(NamedTuple):
    path: str
    title: str
    files: list[File]


def tapped(selection: Selection, names: Names) -> Iterator[Query]:
    takes = selection.tasks().filter(tap_count__gt=0).order_by("pk")
    columns = ("pk", "song", "tap_data", "tap_off_data", "tap_x_data", "tap_y_data")
    for pk, title, *lists in takes.values_list(*columns).iterator(BATCH):
        stem = f"queries/{names[title]}/{pk}"
        files = [File(stem + suffix, text.encode()) for suffix, text in format_taps(*lists).items()]
        yield Query(f"{stem}.onset", title, files)


def sung(selection: Selection, _: Names) -> Iterator[Query]:
    """The recordings themselves come with their table."""
    for take in voice_takes(selection).select_related("task").iterator(BATCH):
        notes = take.transcription
        files = [_notes_file(f"transcriptions/{take.pk}", notes)] if notes else []
        yield Query(recording_path(take), take.task.song_title, files)


def corpus(
    queries: Callable[[Selection, Names], Iterator[Query]],
    tables: Sequence[Table],
    selection: Selection,
    counts: Counter[str],
) -> Iterator[File]:
    names = file_names(selection.songs().order_by("pk").values_list("song_title", flat=True))
    truth = {}
    melodies = Melody.objects.filter(song__in=selection.songs(), in_use=True)
    for melody in melodies.select_related("song").order_by("song", "position").iterator(BATCH):
        title = melody.song.song_title
        if title not in truth:  # The likeliest comes first.
            file = _notes_file(f"songs/{names[title]}", melody.notes)
            truth[title] = file.path.removeprefix("songs/")
            yield file
    counts.update(ground_truth=len(truth), queries=0)

    with TemporaryFile() as query_list:
        for query in queries(selection, names):
            yield from query.files
            counts["queries"] += 1
            if query.title in truth:
                query_list.write(format_query_list([(query.path, truth[query.title])]).encode())
        yield File("queries.list", read_back(query_list))
    yield from csv_files(tables, selection, counts)


def _notes_file(stem: str, notes: Notes) -> File:
    if notes.pitches is None:
        return File(f"{stem}.onset", format_taps(notes.onsets)[".onset"].encode())
    return File(f"{stem}.mid", to_midi(notes))
