"""Good files with a few bytes changed, added or cut. A reader may refuse them, but only by name."""

import csv
import io
import sqlite3
import zipfile
from contextlib import closing, suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from collection.datasets.importing import import_dataset
from collection.formats import FormatError, read_melodies
from collection.formats.audio import decode_audio
from collection.formats.midi_writer import to_midi
from collection.formats.onset import read_taps
from collection.formats.pv import read_pitch
from collection.formats.query_list import read_query_list
from collection.formats.synth import to_wav
from collection.song_import import read_songs
from tests.factories import random_notes

NOTES = random_notes(1, count=4)
SONG_LIST = "title,artist,year,start_time,lyrics\nAir,Bach,1730,1:23,La la\nJig,,,83,Tra la\n"
TABLES = {
    "songs": "id,song_title,artist,year,start_time\n1,Air,Bach,1730,1:23\n",
    "users": "id,user_id,age,handedness,gender\n1,A,31,-1,Male\n",
    "tasks": "id,song_title,user_id,task_order,tap_data,tap_off_data,created_at\n"
    '1,Air,A,4,"0.5, 1.5","0.6, 1.6",2013-05-02 16:30:11\n',
    "melodies": 'song_title,position,onsets,durations,pitches\nAir,0,"0, 0.5","0.4, 1","60, 62"\n',
}
AWKWARD = [
    *(b"nan", b"inf", b"-", b"1e999", b"1e-999", b"9" * 30, b"\0", b"\xff\xfe", b"\xef\xbb\xbf"),
    *(b",", b";", b"\t", b"\n", b"\r", b'"', b":", b".", b"../", "²٣".encode(), b""),
]


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def workbook(text):
    book, packed = openpyxl.Workbook(), io.BytesIO()
    for line in text.splitlines():
        book.active.append(line.split(","))
    book.save(packed)
    return packed.getvalue()


def database(tables):
    with closing(sqlite3.connect(":memory:")) as connection:
        for name, text in tables.items():
            header, *rows = csv.reader(text.splitlines())
            connection.execute(f"CREATE TABLE {name} ({', '.join(header)})")
            connection.executemany(f"INSERT INTO {name} VALUES (?{', ?' * len(header[1:])})", rows)
        connection.commit()
        return connection.serialize()


def import_beside_other_tables(path):
    for name, text in TABLES.items():
        if name != path.stem:
            path.with_stem(name).write_text(text)
    return import_dataset(path.parent, lenient=True)


def read_audio(path):
    return decode_audio(path.read_bytes(), max_seconds=60)


READERS = {
    "taps.onset": (read_taps, b"0 500 750.5\n1500\n"),
    "melody.mid": (read_melodies, to_midi(NOTES)),
    "melody.onset": (read_melodies, b"0 500 750.5\n1500\n"),
    "notes.csv": (read_melodies, b"note,on,off\n60,0,0.4\n62,0.5,0.9\n64,1,2\n"),
    "sung.pv": (read_pitch, b"0\n57.2\n57.4\n0\n59.1\n"),
    "queries.list": (read_query_list, b"a/one.onset\tAir\nb/two.onset\tJig\n"),
    "list.csv": (read_songs, SONG_LIST.encode()),
    "songs.xlsx": (read_songs, workbook(SONG_LIST)),
    "songs.zip": (read_songs, zipped({"songs.csv": SONG_LIST, "tunes/Air.mid": to_midi(NOTES)})),
    **{f"{name}.csv": (import_beside_other_tables, text.encode()) for name, text in TABLES.items()},
    "dataset.zip": (import_dataset, zipped({f"{name}.csv": text for name, text in TABLES.items()})),
    "dataset.db": (import_dataset, database(TABLES)),
    "sung.wav": (read_audio, to_wav(NOTES)[:8000]),
}

# Where, how many bytes to drop, and what to put there.
edits = st.tuples(
    st.integers(0, 60) | st.integers(0, 10_000),
    st.sampled_from([0, 1, 2, 4, 10_000]),
    st.sampled_from(AWKWARD) | st.binary(min_size=1, max_size=4),
)


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_is_read_or_refused_with_a_format_error(db, tmp_path, name):
    read, good = READERS[name]
    path = tmp_path / name
    path.write_bytes(good)
    assert read(path) is not None

    @given(st.lists(edits, min_size=1, max_size=3), st.booleans())
    def check(changes, keep_length):
        data = bytearray(good)
        for place, dropped, inserted in changes:
            start = place % (len(data) + 1)
            data[start : start + (len(inserted) if keep_length else dropped)] = inserted
        path.write_bytes(data)
        with suppress(FormatError):
            read(path)

    check()
