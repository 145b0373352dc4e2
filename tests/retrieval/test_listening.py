import io
import os
import subprocess
import sys
import wave

import numpy as np
import pytest
from django.core.files.base import ContentFile

from collection.formats.synth import to_wav
from collection.models import VoiceTake
from retrieval.models import Score
from retrieval.scorer import Scorer
from tests.factories import make_participant, make_study, make_task


@pytest.fixture
def study(db):
    return make_study()


@pytest.fixture
def song(study):
    return study.songs.last()


def silence():
    with wave.open(buffer := io.BytesIO(), "w") as file:
        file.setparams((1, 2, 44_100, 0, "NONE", ""))
        file.writeframes(bytes(200_000))
    return buffer.getvalue()


def sung(study, song, sound, **fields):
    return VoiceTake.objects.create(
        task=make_task(make_participant(study), song, tap_data=[], with_music=None),
        file=ContentFile(sound, "take.wav"),
        sample_rate=44_100,
        seconds=10,
        method="hummed",
        **fields,
    )


def scored(take):
    Scorer().catch_up()
    take.refresh_from_db()
    return Score.objects.get(task=take.task)


def test_a_sung_take_is_ranked_and_transcribed(study, song):
    notes = song.ground_truth().notes
    take = sung(study, song, to_wav(notes))

    score = scored(take)

    assert (score.rank, score.rhythm_rank) == (1, None)
    assert np.isin(take.transcription.pitches, notes.pitches).mean() > 0.9
    assert len(take.transcription) == pytest.approx(len(notes), abs=6)


def test_the_experimenters_transcription_is_kept(study, song):
    own = study.songs.first().ground_truth().notes.to_bytes()
    sound = to_wav(song.ground_truth().notes)
    take = sung(study, song, sound, packed_transcription=own, transcription_replaced=True)
    assert scored(take).rank == 1
    assert bytes(take.packed_transcription) == own


def test_silence_ranks_last_with_no_notes(study, song):
    take = sung(study, song, silence())
    assert (scored(take).rank, len(take.transcription)) == (3, 0)


def test_a_lost_recording_does_not_hold_up_other_tasks(study, song):
    take = sung(study, song, silence())
    take.file.storage.delete(take.file.name)
    tapped = make_task(make_participant(study), song)

    assert scored(take).rank is None
    assert Score.objects.get(task=tapped).rank == 1


@pytest.mark.skipif(sys.platform != "linux", reason="Threads are counted in /proc.")
def test_loading_the_audio_libraries_starts_no_thread():
    script = """
import os, sys, django
django.setup()
from retrieval.listening import load_audio_libraries
threads = len(os.listdir("/proc/self/task"))
load_audio_libraries()
assert len(os.listdir("/proc/self/task")) == threads
assert {"av", "onnxruntime"} <= set(sys.modules)
"""
    env = os.environ | {"DJANGO_SETTINGS_MODULE": "qbtserver.settings"}
    subprocess.run([sys.executable, "-c", script], env=env, check=True, timeout=120)
