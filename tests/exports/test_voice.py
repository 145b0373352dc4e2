import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError

from collection.formats import read_melodies
from collection.formats.notes import Notes
from collection.formats.query_list import read_query_list
from collection.models import Participant, Song, Study, Task, VoiceTake
from tests.exports.reading import all_bytes, export, manifest, qbt, rows
from tests.factories import make_participant, make_song, make_study, make_task

pytestmark = pytest.mark.django_db

SOUND = b"RIFF the original bytes"
HEARD = Notes.of([0, 0.5, 1.25], [0.4, 0.5, 0.5], [60, 62, 65])


def sing(participant, song, **fields):
    task = make_task(participant, song, tap_data=[], with_music=None)
    Task.objects.filter(pk=task.pk).update(sung=True)
    described = {"content_type": "audio/wav", "sample_rate": 48_000, "seconds": 2, "method": "ta"}
    take = VoiceTake(task=task, packed_transcription=HEARD.to_bytes(), **described | fields)
    take.file.save("take.wav", ContentFile(SOUND))
    return take


@pytest.fixture
def take():
    study = make_study(songs=[make_song("Theme", published=False)])
    singer = make_participant(study, may_publish=True)
    return sing(singer, study.songs.get(), articulation="legato", passage="SECRET bit")


def test_a_voice_corpus_holds_the_original_how_it_was_sung_and_its_notes(take):
    folder = export("--format", "voice")
    [row], [query] = rows(folder, "voice_takes"), read_query_list(folder / "queries.list")
    assert (row["method"], row["articulation"], row["pitches"]) == ("ta", "legato", "60, 62, 65")
    assert query.path == folder / row["recording"]
    assert query.path.read_bytes() == SOUND
    assert (folder / "songs" / query.song).exists()
    [notes] = read_melodies(folder / "transcriptions" / f"{take.pk}.mid")
    np.testing.assert_allclose(notes.onsets, HEARD.onsets)
    assert len(rows(folder, "scores")) == 1


def test_a_release_holds_no_audio_and_no_title_that_a_singer_typed(take):
    singer = take.task.user
    sing(singer, make_song("SECRET title", published=False), part="own_choice")
    sing(singer, take.task.song, part="own_choice")
    folder = export("--release")
    assert len(rows(folder, "voice_takes")) == 2
    assert SOUND not in all_bytes(folder)
    assert b"SECRET" not in all_bytes(folder)
    with pytest.raises(CommandError, match="cannot be released"):
        export("--format", "voice", "--release")


def test_a_recording_that_has_gone_is_named_in_the_manifest(take):
    take.file.storage.delete(take.file.name)
    assert manifest(export())["missing_files"] == [f"recordings/{take.pk}.wav"]


@pytest.mark.parametrize("form", ["csv", "sqlite"])
def test_sung_takes_survive_a_round_trip(take, form):
    before, folder = export(), export("--format", form)
    for model in (Participant, Study, Song):
        model.objects.all().delete()
    for _ in range(2):
        qbt("import_dataset", folder)
    after = export()
    assert all(rows(after, t) == rows(before, t) for t in ("tasks", "task_details", "voice_takes"))
    assert (after / "recordings" / f"{take.pk}.wav").read_bytes() == SOUND


def test_a_sung_task_without_its_recording_is_not_imported_as_a_skip(take):
    assert "its recording is not here" in qbt("import_dataset", export("--release"))
    assert Task.objects.count() == 1
