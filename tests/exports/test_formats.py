import hashlib
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from django.core.management import CommandError

from collection.formats.notes import Notes
from collection.formats.onset import read_taps
from collection.models import Participant, Song, Task
from qbtserver.console.exports import FORMATS
from qbtserver.console.models import AuditEntry
from retrieval.corpus import load_corpus
from retrieval.models import Score
from tests.exports.reading import export, manifest, qbt, rows
from tests.factories import make_participant, make_song, make_study, make_task

pytestmark = pytest.mark.django_db

TITLE = '茉莉花, "Jasmine"'
TAKE = {
    "tap_data": [10.0, 10.5, 11.25],
    "tap_off_data": [10.1, None, 11.5],
    "tap_x_data": [-3.5, 20, 30],
    "tap_y_data": [100, 150.5, None],
}


@pytest.fixture
def task():
    song = make_song(TITLE, artist="Line one\nline two")
    participant = make_participant(make_study(songs=[song]), specific_training="=1+1", age=30)
    return make_task(participant, song, session_id="007", **TAKE)


def test_the_three_tables_hold_an_id_and_the_papers_columns(task):
    folder = export()
    for table, model in (("songs", Song), ("users", Participant), ("tasks", Task)):
        assert list(rows(folder, table)[0]) == ["id", *model.PAPER_COLUMNS]
    [row] = rows(folder, "tasks")
    assert (row["tap_data"], row["tap_off_data"]) == ("10.0, 10.5, 11.25", "10.1, NaN, 11.5")
    assert row["tap_x_data"] == "-3.5, 20.0, 30.0"


def test_pandas_reads_and_joins_the_csv_with_its_defaults(task):
    folder = export()
    songs, users, tasks = (pd.read_csv(folder / f"{t}.csv") for t in ("songs", "users", "tasks"))
    joined = tasks.merge(songs, on="song_title").merge(users, on="user_id")
    assert joined[["id_x", "song_title", "artist", "age"]].values.tolist() == [
        [task.pk, TITLE, "Line one\nline two", 30]
    ]


def test_csv_is_marked_as_utf8_and_holds_no_formula(task):
    folder = export()
    assert (folder / "songs.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert rows(folder, "users")[0]["specific_training"] == "'=1+1"
    assert "apostrophe" in (folder / "codebook.md").read_text()


def test_the_sqlite_export_answers_the_papers_join(task):
    with closing(sqlite3.connect(export("--format", "sqlite") / "qbt.db")) as database:
        found = database.execute(
            "SELECT song_title, age, specific_training, session_id, gender"
            " FROM tasks JOIN songs USING (song_title) JOIN users USING (user_id)"
        )
        assert found.fetchall() == [(TITLE, 30, "=1+1", "007", None)]


def test_the_tidy_table_has_a_row_for_each_tap(task):
    make_task(task.user, task.song, tap_data=[])
    taps = pd.read_csv(export("--format", "taps") / "taps.csv")
    np.testing.assert_equal(
        taps[["task_id", "tap", "onset", "release", "x", "y"]].to_numpy(),
        [
            [task.pk, 1, 0, 0.1, -3.5, 100],
            [task.pk, 2, 0.5, np.nan, 20, 150.5],
            [task.pk, 3, 1.25, 1.5, 30, np.nan],
        ],
    )


def test_scores_list_a_take_that_is_still_waiting_for_one(task):
    Score.objects.create(task=task, rank=2, candidates=5)
    make_task(task.user, task.song)
    scores = rows(export("--format", "scores"), "scores")
    assert [(row["rank"], row["candidates"]) for row in scores] == [("2", "5"), ("", "")]


def test_onset_files_hold_milliseconds_from_the_first_tap(task):
    [path] = export("--format", "onset").glob("queries/*/*.onset")
    assert (path.stem, path.read_text()) == (str(task.pk), "0.000 500.000 1250.000\n")
    taps = read_taps(path)
    np.testing.assert_allclose(taps.releases, [0.1, np.nan, 1.5])
    np.testing.assert_allclose([taps.x, taps.y], [[-3.5, 20, 30], [100, 150.5, np.nan]])


def test_the_onset_tree_is_a_corpus_whatever_the_titles():
    titles = ["a/b", "A:B", "CON", "..", TITLE, "tab\there", "Song.mid", "Song"]
    songs = [make_song(title) for title in titles]
    clicks = make_song("Clicks", Notes.of([0, 0.5, 0.75, 1.5]))
    participant = make_participant(make_study(songs=[*songs, clicks]))
    for song in songs:
        make_task(participant, song)
    make_task(participant, clicks, tap_data=[0, 0.5, 0.8, 1.5])
    make_task(participant, make_song("No ground truth")).song.melodies.all().delete()

    folder = export("--format", "onset")
    corpus = load_corpus([folder / "songs"], folder / "queries.list")
    for song, query in zip([*songs, clicks], corpus.queries, strict=True):
        truth = song.ground_truth().notes.onsets
        np.testing.assert_allclose(corpus.melodies[query.song].onsets, truth, atol=1e-3)
    assert manifest(folder)["counts"]["queries"] == len(titles) + 2


@pytest.mark.parametrize("name", FORMATS)
def test_each_export_has_a_codebook_and_a_checksum_for_every_file(task, name):
    folder = export("--format", name)
    lines = (folder / "checksums.sha256").read_text().splitlines()
    sums = {line[66:]: line[:64] for line in lines} | manifest(folder)["sha256"]
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != "manifest.json"]
    assert sums == {
        str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in files
    }
    codebook = (folder / "codebook.md").read_text()
    for path in folder.glob("*.csv"):
        table = pd.read_csv(path)
        assert manifest(folder)["counts"][path.stem] == len(table)
        assert all(f"| `{column}` |" in codebook for column in table.columns)


def test_an_earlier_export_is_never_overwritten(task):
    folder = export()
    task.delete()
    with pytest.raises(CommandError, match="already exists"):
        qbt("export", folder)
    assert len(rows(folder, "tasks")) == 1


def test_a_clash_with_the_users_own_file_leaves_the_folder_as_it_was(task, tmp_path):
    (tmp_path / "songs.csv").write_text("mine")
    with pytest.raises(CommandError, match=r"songs\.csv already exists"):
        qbt("export", tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_unknown_study_is_named_with_those_that_exist(task):
    with pytest.raises(CommandError, match=r"No study is called pilto\. The studies are: pilot"):
        export("--study", "pilto")


def test_the_command_is_logged(task):
    export("--study", "pilot", "--format", "onset")
    entry = AuditEntry.objects.get()
    assert (entry.action, entry.study, entry.detail) == ("export", task.study, "onset")
