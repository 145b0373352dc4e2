import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from retrieval.search import api
from tests.factories import make_song, random_notes
from tests.search.sounds import RATE, hummed, knocked, wav

pytestmark = pytest.mark.django_db

TUNE = random_notes(1, 40)
SILENCE = wav(np.zeros(3 * RATE))
NOISE = wav(np.random.default_rng(0).normal(0, 0.1, 3 * RATE))


@pytest.fixture(autouse=True)
def songs():
    for _ in range(8):
        make_song()
    make_song("Wanted", TUNE)


def post(recording, **fields):
    file = SimpleUploadedFile("recording", recording)
    return Client().post("/api/v1/search/audio", {"file": file, **fields})


def test_a_hum_finds_the_song_and_returns_its_pitch_track():
    answer = post(hummed(TUNE), mode="hum", limit=2).json()

    assert [result["song_title"] for result in answer["results"]][:1] == ["Wanted"]
    assert len(answer["results"]) == 2
    assert len(answer["heard"]["pitch"]) * answer["heard"]["hop"] == pytest.approx(8, abs=0.2)

    passage, track = answer["results"][0]["passage"], answer["track"]
    middles = np.add(passage["onsets"], np.divide(passage["durations"], 2))[:-1]
    drawn = np.take(track["pitch"], (middles / track["hop"]).astype(int))
    assert drawn == pytest.approx(passage["pitches"][:-1], abs=1)


def test_knocks_find_the_song_and_return_their_onsets():
    answer = post(knocked(TUNE), mode="tap").json()

    assert answer["results"][0]["song_title"] == "Wanted"
    assert np.diff(answer["heard"]["onsets"][:10]) == pytest.approx(
        np.diff(TUNE.onsets[:10]), abs=0.03
    )


@pytest.mark.parametrize(
    ("recording", "mode", "cause"),
    [
        (SILENCE, "hum", "silent"),
        (NOISE, "hum", "No singing"),
        (SILENCE, "tap", "silent"),
        (NOISE, "tap", "No taps"),
        (b"Dear diary", "hum", "not a recording"),
        (b"", "hum", "empty"),
        (wav(np.zeros(61 * RATE)), "hum", "60 seconds"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_useless_recording_gets_a_clear_answer(recording, mode, cause):
    response = post(recording, mode=mode)

    [error] = response.json()["errors"]
    assert (response.status_code, error["field"]) == (400, "file")
    assert cause in error["message"]


def test_a_recording_is_never_written_to_disk(settings, tmp_path):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 0
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path / "absent"

    assert post(hummed(TUNE)).status_code == 200


def test_without_the_audio_extra_the_answer_says_what_to_install(monkeypatch):
    monkeypatch.setattr(api, "audio_available", lambda: False)

    response = post(SILENCE)

    assert response.status_code == 501
    assert "[audio]" in response.json()["errors"][0]["message"]
