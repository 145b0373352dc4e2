"""The .onset tree: each take with its side files, the ground truth, and a list pairing them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from tempfile import TemporaryFile

from collection.formats.midi_writer import to_midi
from collection.formats.onset import format_taps
from collection.formats.query_list import format_query_list
from collection.models import Melody
from qbtserver.console.exports.files import File, read_back
from qbtserver.console.exports.names import file_names
from qbtserver.console.exports.selection import Selection
from qbtserver.console.exports.tables import BATCH, Table
from qbtserver.console.exports.writers import csv_files


def onset_tree(
    tables: Sequence[Table], selection: Selection, counts: Counter[str]
) -> Iterator[File]:
    names = file_names(selection.songs().order_by("pk").values_list("song_title", flat=True))
    truth_files = {}
    for title, file in _ground_truth(selection, names):
        truth_files[title] = file.path.removeprefix("songs/")
        counts["ground_truth"] += 1
        yield file

    takes = selection.tasks().filter(tap_count__gt=0).order_by("pk")
    columns = ("pk", "song", "tap_data", "tap_off_data", "tap_x_data", "tap_y_data")
    with TemporaryFile() as query_list:
        for pk, title, *lists in takes.values_list(*columns).iterator(BATCH):
            stem = f"queries/{names[title]}/{pk}"
            for suffix, text in format_taps(*lists).items():
                yield File(stem + suffix, text.encode())
            counts["queries"] += 1
            if title in truth_files:
                line = format_query_list([(f"{stem}.onset", truth_files[title])])
                query_list.write(line.encode())
        yield File("queries.list", read_back(query_list))
    yield from csv_files(tables, selection, counts)


def _ground_truth(selection: Selection, names: dict[str, str]) -> Iterator[tuple[str, File]]:
    """Each song's likeliest melody: as MIDI if it has pitches, and otherwise as .onset."""
    melodies = Melody.objects.filter(song__in=selection.songs(), in_use=True)
    previous = None
    for melody in melodies.select_related("song").order_by("song", "position").iterator(BATCH):
        title, notes = melody.song.song_title, melody.notes
        if title == previous:
            continue
        previous = title
        if notes.pitches is None:
            text = format_taps(notes.onsets)[".onset"]
            yield title, File(f"songs/{names[title]}.onset", text.encode())
        else:
            yield title, File(f"songs/{names[title]}.mid", to_midi(notes))
