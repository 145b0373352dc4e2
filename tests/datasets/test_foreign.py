"""Invented data in the shapes of the Rails server's database and the published data set."""

import csv
import sqlite3
from contextlib import closing

import pytest
from django.core.management import CommandError

from collection.models import Participant, RefusedUpload, Song, Study, Task
from tests.exports.reading import export, qbt, rows
from tests.factories import make_song, make_study
from tests.legacy.bodies import TASK, TWO_RELEASES, USER, USER_ID, body
from tests.servers import Server

pytestmark = pytest.mark.django_db

SONG = {
    "filename": "salt.mp3",
    "song_title": TASK["song_title"],
    "artist": "Zoë",
    "year": 1984,
    "start_time": "00:01:23",
    "end_time": "2000-01-01 00:01:40.500000",
    "song_section": "C",
}
RAILS_SONG = {"title": TASK["song_title"], "artist": "Zoë", "year": 1984, "ground_truth": None}


def database(path, **tables):
    with closing(sqlite3.connect(path)) as connection, connection:
        for name, records in tables.items():
            columns = ", ".join(records[0])
            connection.execute(f"CREATE TABLE {name} (id INTEGER PRIMARY KEY, {columns})")
            marks = ", ".join(f":{column}" for column in records[0])
            connection.executemany(f"INSERT INTO {name} ({columns}) VALUES ({marks})", records)
    return path


def csv_folder(folder, name="{}.csv", separator=",", above="", **changes):
    folder.mkdir(exist_ok=True)
    for table, records in ({"songs": [SONG], "users": [USER], "tasks": [TASK]} | changes).items():
        with (folder / name.format(table)).open("w", encoding="utf-8", newline="") as file:
            file.write(above)
            writer = csv.DictWriter(file, list(records[0]), delimiter=separator)
            writer.writeheader()
            writer.writerows(records)
    return folder


def test_a_rails_database_is_recoded_and_its_replays_stored_once(tmp_path):
    task = TASK | {"created_at": "2013-05-02 16:30:11.250000"}
    path = database(
        tmp_path / "Lab 2013.db", songs=[RAILS_SONG], users=[USER] * 2, tasks=[task] * 2
    )
    assert "1 left, 0 both, 0 right" in qbt("import_dataset", path)
    task = Task.objects.get()
    assert (task.user.handedness, task.song.artist, task.tap_data) == (-1, "Zoë", [1.5, 2, 2.75])
    assert task.received_at.isoformat() == "2013-05-02T16:30:11.250000+00:00"
    assert (task.study.slug, task.study.status) == ("lab-2013", "closed")


def test_a_task_that_the_client_also_sent_here_is_not_doubled(client, tmp_path):
    make_study(songs=[make_song(TASK["song_title"])], legacy_key="KEY")
    client.generic("POST", "/legacy/KEY/record/taskInfo", body(TASK))
    path = database(tmp_path / "old.db", songs=[RAILS_SONG], users=[USER], tasks=[TASK])
    qbt("import_dataset", path, "--study", "pilot")
    assert Task.objects.get().user.age == 31


def test_no_row_of_a_rails_database_is_lost(tmp_path):
    tasks = [
        TASK | {"user_id": "stranger", "song_title": "Unlisted"},
        TASK | TWO_RELEASES,
        dict.fromkeys(TASK),
    ]
    users = [USER | {"age": 999}]
    path = database(tmp_path / "old.db", songs=[RAILS_SONG], users=users, tasks=tasks)
    for _ in range(2):
        report = qbt("import_dataset", path)
        assert "users, row 1: age" in report
        assert Task.objects.get(user="stranger").song.published is False
        assert Task.objects.get(user=USER_ID).tap_off_data == [1.6, None, 3]
        assert (RefusedUpload.objects.count(), Study.objects.count()) == (3, 1)


def test_the_published_database_keeps_its_codes_and_every_row(tmp_path):
    (tmp_path / "db").mkdir()
    database(tmp_path / "db" / "qbt.db", songs=[SONG], users=[USER], tasks=[TASK] * 2)
    assert "0 left, 1 both" in qbt("import_dataset", tmp_path)
    song = Song.objects.get()
    assert (song.start_time, song.end_time, song.song_section) == (83, 100.5, "C")
    assert list(Task.objects.order_by("pk").values_list("pk", flat=True)) == [1, 2]


def test_the_handedness_codes_can_be_stated(tmp_path):
    qbt("import_dataset", csv_folder(tmp_path), "--handedness", "app")
    assert Participant.objects.get().handedness == Participant.Handedness.LEFT


def test_ground_truth_that_is_here_already_is_used(tmp_path):
    song = make_song(SONG["song_title"])
    qbt("import_dataset", csv_folder(tmp_path))
    task = Task.objects.get()
    assert (task.song, task.study.songs.get(), task.song.artist) == (song, song, "Zoë")


@pytest.mark.parametrize(
    "saved_as",
    [
        {"name": "QBT-Extended {} 2013.CSV"},
        {"separator": ";", "users": [USER | {"listening_habits": "3,75"}]},
        {"songs": [{"song_title": SONG["song_title"]}]},
        {"above": "\ufeffQBT-Extended\r\n\r\n"},
        {"tasks": [{key.upper(): value for key, value in TASK.items()}]},
    ],
)
def test_csv_as_people_save_it_imports_like_the_clean_form(tmp_path, saved_as):
    qbt("import_dataset", csv_folder(tmp_path / "clean"), "--study", "one")
    before = export()
    report = qbt("import_dataset", csv_folder(tmp_path / "saved", **saved_as), "--study", "one")
    assert "tasks: 0 new, 1 already here" in report
    assert all(
        rows(export(), table) == rows(before, table) for table in ("songs", "users", "tasks")
    )


def test_a_bad_csv_value_stops_everything_unless_told_otherwise(tmp_path):
    folder = csv_folder(tmp_path, tasks=[TASK, TASK | {"audio_helpful": "yes"}])
    with pytest.raises(CommandError, match="tasks, row 3: audio_helpful: 'yes' is not a number"):
        qbt("import_dataset", folder)
    assert not any(model.objects.exists() for model in (Study, Song, Participant, Task))
    qbt("import_dataset", folder, "--lenient")
    assert Task.objects.count() == 2
    assert b'"audio_helpful": "yes"' in bytes(RefusedUpload.objects.get().body)


def test_a_task_finds_its_song_under_another_spelling(tmp_path):
    songs, tasks = [SONG | {"song_title": "Cafe\u0301 song"}], [TASK | {"song_title": "CAFÉ  song"}]
    qbt("import_dataset", csv_folder(tmp_path, songs=songs, tasks=tasks))
    assert Task.objects.get().song == Song.objects.get()


def test_an_empty_file_is_not_taken_for_an_empty_table(tmp_path):
    (csv_folder(tmp_path) / "tasks.csv").write_text("")
    with pytest.raises(CommandError, match=r"tasks\.csv: The file is empty"):
        qbt("import_dataset", tmp_path)


def test_a_missing_column_is_reported(tmp_path):
    users = [{key: value for key, value in USER.items() if key != "handedness"}]
    assert "left empty: users.handedness." in qbt(
        "import_dataset", csv_folder(tmp_path, users=users)
    )


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("absent", "no such file"),
        ("notes.txt", "cannot be read as an SQLite database"),
        ("users.csv", "Give the folder"),
        (".", "no tasks table"),
    ],
)
def test_what_is_not_a_data_set_is_named(tmp_path, name, words):
    (csv_folder(tmp_path) / "tasks.csv").unlink()
    (tmp_path / "notes.txt").write_text("Not a database. " * 20)
    with pytest.raises(CommandError, match=words):
        qbt("import_dataset", tmp_path / name)


def test_a_table_that_only_shares_a_side_tables_name_is_not_read(tmp_path):
    others = {name: [{"title": "A", "label": "B"}] for name in ("studies", "melodies")}
    path = database(tmp_path / "qbt.db", songs=[SONG], users=[USER], tasks=[TASK], **others)
    assert "tasks: 1 new" in qbt("import_dataset", path)


def test_a_servers_own_database_is_sent_to_backup_and_restore(tmp_path):
    Server(tmp_path).qbt("migrate")
    with pytest.raises(CommandError, match="qbt backup and qbt restore"):
        qbt("import_dataset", tmp_path)


def test_a_date_that_cannot_be_read_is_not_replaced_by_today(tmp_path):
    folder = csv_folder(tmp_path, tasks=[TASK | {"created_at": "02/05/2013 16:30"}])
    with pytest.raises(CommandError, match="row 2: created_at: '02/05/2013 16:30' is not written"):
        qbt("import_dataset", folder)
    qbt("import_dataset", csv_folder(folder, tasks=[TASK | {"created_at": "2013-05-02 16:30 UTC"}]))
    assert Task.objects.get().received_at.isoformat() == "2013-05-02T16:30:00+00:00"


def test_ground_truth_finds_a_song_whose_title_was_spaced_or_encoded_otherwise(tmp_path):
    title = {"song_title": "Cafe\u0301\xa0 song"}
    qbt("import_dataset", csv_folder(tmp_path, songs=[SONG | title], tasks=[TASK | title]))
    (tmp_path / "Café song.onset").write_text("0 500 1250")
    qbt("import_songs", tmp_path / "Café song.onset")
    assert len(Task.objects.get().song.ground_truth().notes) == 3
