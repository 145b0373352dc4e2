import json
import zipfile

import pytest

from benchmarks.load_client import Tally
from benchmarks.load_stage import audit, audit_once_scored, crowd, drive, study_server
from collection.formats.synth import to_wav
from tests.deployment.test_replicas import write_song_with_recording
from tests.factories import random_notes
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
            new.writestr(name, changes.get(name, lambda content: content)(old.read(name)))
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
    causes = {"cut": "cut short", "flipped": "damaged", "newer": "newer", "twice": "row of tasks"}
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


def test_a_backup_never_overwrites_a_file(backup, tmp_path):
    assert "exists already" in Server(tmp_path).try_qbt("backup", backup[0]).stderr
