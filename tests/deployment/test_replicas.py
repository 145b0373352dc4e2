import requests

from benchmarks.load_client import Client, Tally
from benchmarks.load_participant import SimulatedParticipant
from benchmarks.load_stage import audit_once_scored, drive
from collection.formats.midi_writer import to_midi
from collection.formats.synth import to_wav
from tests.factories import random_notes
from tests.servers import Server


def write_song_with_recording(folder, title, notes):
    folder.mkdir()
    (folder / f"{title}.mid").write_bytes(to_midi(notes))
    (folder / f"{title}.wav").write_bytes(to_wav(notes))
    (folder / "songs.csv").write_text(f"title,filename,melody\n{title},{title}.wav,{title}.mid\n")
    return folder / "songs.csv"


def test_two_replicas_share_only_the_database_and_the_file_store(tmp_path, postgres, object_store):
    shared = {"DATABASE_URL": postgres.new_database(), "QBT_SECRET_KEY": "x" * 50}
    shared |= object_store.settings
    tally, notes = Tally(), random_notes(1)
    with (
        Server(tmp_path / "a", "--demo", "--workers=1", **shared) as first,
        Server(tmp_path / "b", "--demo", "--workers=1", **shared) as second,
    ):

        async def alternate(slug):
            person = SimulatedParticipant(Client([first.port, second.port], tally))
            await person.join(slug)
            return person

        async def finish_the_demo():
            person = await alternate("demo")
            while person.trials:
                await person.take_trial()
            return person.session

        session = drive(finish_the_demo())
        assert session["outcome"] == "completed"
        assert audit_once_scored(first, tally) == (10, 0, 0, 0)
        assert not tally.failures

        first.qbt("import_songs", write_song_with_recording(tmp_path / "new", "Newcomer", notes))
        found = requests.post(f"{second.url}/api/v1/search", json={"onsets": list(notes.onsets)})
        assert found.json()["results"][0]["song_title"] == "Newcomer"

        first.qbt("shell", "-c", STUDY_OF_THE_NEWCOMER)
        person = drive(alternate("new"))
        headers = {"Authorization": person.client.authorization, "Range": "bytes=100-199"}
        clip = requests.get(second.url + person.trials[0]["sound"], headers=headers)
        assert (clip.status_code, clip.content) == (206, to_wav(notes)[100:200]), clip.text
        assert len(object_store.keys()) == 1
        assert not list(tmp_path.glob("[ab]/files/**/*.wav"))


STUDY_OF_THE_NEWCOMER = """
study = Study.objects.create(slug="new", title="New", status="open", conditions="short_term")
study.songs.set(Song.objects.filter(song_title="Newcomer"))
"""
