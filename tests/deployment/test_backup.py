import json
import zipfile

import pytest
from django.core.management import CommandError

from benchmarks.load_client import Tally
from benchmarks.load_stage import audit, audit_once_scored, crowd, drive, study_server
from collection.formats.synth import to_wav
from tests.deployment.test_replicas import write_song_with_recording
from tests.exports.reading import qbt
from tests.factories import make_song, random_notes
from tests.servers import Server

NOTES = random_notes(2)


def take_a_trial(server, tally):
    async def take():
        (person,) = await crowd(1, [server.port], tally)
        await person.take_trial()
        person.client.close()

    drive(take())


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name != "manifest.json"}


def rewritten(source, path, changes):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            content = changes[name](old.read(name)) if name in changes else old.read(name)
            if content is not None:
                new.writestr(name, content)
    return path


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    """Taken from a running SQLite server, with a recording and a scored trial."""
    folder, tally = tmp_path_factory.mktemp("source"), Tally()
    with study_server(folder / "data") as server:
        take_a_trial(server, tally)
        server.qbt("import_songs", write_song_with_recording(folder / "new", "月亮 'x'", NOTES))
        audit_once_scored(server, tally)
        assert "1 users, 2 tasks and 1 files" in server.qbt("backup", folder / "backup.zip")
    return folder / "backup.zip", tally


def test_a_move_to_postgresql_and_s3_and_back_changes_nothing(
    backup, tmp_path, postgres, object_store
):
    original, tally = backup
    assert original.stat().st_mode & 0o077 == 0
    assert to_wav(NOTES) in contents(original).values()

    moved = Server(tmp_path / "a", DATABASE_URL=postgres.new_database(), **object_store.settings)
    moved.qbt("restore", original)
    moved.qbt("backup", tmp_path / "moved.zip")
    returned = Server(tmp_path / "b")
    returned.qbt("restore", tmp_path / "moved.zip")
    returned.qbt("backup", tmp_path / "returned.zip")
    assert contents(tmp_path / "returned.zip") == contents(original)
    assert len(object_store.keys()) == 1

    later = Tally(acknowledged=dict(tally.acknowledged))
    moved.qbt("shell", "-c", "Study.objects.get(slug='load').songs.remove(Song.objects.last())")
    with moved:
        take_a_trial(moved, later)
        assert audit_once_scored(moved, later) == (4, 0, 0, 0)


def test_a_restore_erases_data_only_when_told_to_and_only_for_a_sound_backup(backup, tmp_path):
    original, tally = backup
    server = Server(tmp_path / "data")
    server.qbt("restore", original)
    assert "--replace" in server.try_qbt("restore", original).stderr

    def from_the_future(manifest):
        return json.dumps(json.loads(manifest) | {"migrations": [["collection", "9999_later"]]})

    whole = original.read_bytes()
    (tmp_path / "cut.zip").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "flipped.zip").write_bytes(whole.replace(b"WAVE", b"EVAW"))
    rewritten(original, tmp_path / "newer.zip", {"manifest.json": from_the_future})
    rewritten(original, tmp_path / "twice.zip", {"tables/tasks.jsonl": lambda rows: rows * 2})
    rewritten(original, tmp_path / "orphans.zip", {"tables/users.jsonl": lambda _: ""})
    rewritten(original, tmp_path / "partial.zip", {"tables/songs.jsonl": lambda _: None})
    rewritten(original, tmp_path / "foreign.zip", {"manifest.json": lambda _: "<manifest/>"})
    causes = {
        "cut": "cut short",
        "flipped": "damaged",
        "newer": "newer",
        "twice": "row of tasks",
        "orphans": "do not agree",
        "partial": "lacks tables/songs.jsonl",
        "foreign": "not made by qbt backup",
    }
    for name, cause in causes.items():
        refusal = server.try_qbt("restore", "--replace", tmp_path / f"{name}.zip").stderr
        assert cause in refusal
        assert "Traceback" not in refusal
    assert audit(server, tally) == (2, 0, 0, 0)
    assert "2 tasks" in server.qbt("restore", "--replace", original)


def test_a_backup_from_before_a_migration_is_brought_up_to_date(backup, tmp_path):
    def without_tokens_last_migration(manifest):
        older = json.loads(manifest)
        applied = dict(older["migrations"]) | {"authtoken": "0002_auto_20160226_1747"}
        return json.dumps(older | {"migrations": list(applied.items())})

    changes = {"manifest.json": without_tokens_last_migration}
    server = Server(tmp_path / "data")
    server.qbt("migrate")
    server.qbt("restore", rewritten(backup[0], tmp_path / "older.zip", changes))
    assert audit(server, backup[1]) == (2, 0, 0, 0)
    assert "[ ]" not in server.qbt("showmigrations")


def test_replacing_the_data_erases_the_files_of_the_old_rows(backup, tmp_path):
    server = Server(tmp_path / "data")
    other = write_song_with_recording(tmp_path / "other", "Other", random_notes(3))
    server.qbt("import_songs", other)
    server.qbt("restore", "--replace", backup[0])
    assert [path.read_bytes() for path in server.folder.rglob("*.wav")] == [to_wav(NOTES)]


def test_a_name_without_a_suffix_is_a_folder_and_no_file_is_overwritten(db, tmp_path):
    make_song()
    qbt("backup", f"{tmp_path}/backups/")
    (saved,) = (tmp_path / "backups").glob("qbt-backup-*.zip")
    with pytest.raises(CommandError, match="exists already"):
        qbt("backup", saved)


def test_a_backup_of_the_wrong_data_folder_does_not_pass_for_a_success(db, tmp_path):
    with pytest.raises(CommandError, match="QBT_DATA_DIR"):
        qbt("backup", tmp_path)
    assert not any(tmp_path.iterdir())
