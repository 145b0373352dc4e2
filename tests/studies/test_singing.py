import io
import wave
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile

from collection.formats import audio
from collection.models import Song, Task, VoiceTake
from collection.studies.watching import Coverage, coverage
from tests.factories import make_song, make_study
from tests.studies.device import Device, enrol, faulty_fields

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def voices(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return tmp_path / "voices"


def wav(seconds=1, rate=44_100, sample=b"\1\0"):
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(sample * int(seconds * rate))
    return data.getvalue()


def singer(**fields):
    design = {"voice_methods": "Hummed; ta", "voice_articulations": "legato", "own_songs": 1}
    study = make_study(mode="voice", songs_per_participant=1, **design | fields)
    return Device(study, voice_consent=True)


def sing(device, step, sound=None, **fields):
    file = SimpleUploadedFile("take", wav() if sound is None else sound)
    form = {"file": file, "upload_id": f"take-{step}", "song_title": "?", "step": step} | fields
    return device.client.post("/api/v1/tasks/audio", form, format="multipart")


def reach_own_song(device):
    [trial] = device.reach_songs()
    for offset in (1, 2):
        assert sing(device, trial["first_step"] + offset).status_code == 201
    device.finish(trial)
    return device.state()["parts"][0]


def test_a_voice_needs_its_own_tick_and_gets_its_own_wording():
    study = make_study(mode="voice")
    assert faulty_fields(enrol(study)) == (400, ["voice_consent"])
    assert "your voice" in Device(study, voice_consent=True).enrolment().consent.consent_text
    assert sing(Device(make_study("taps"), voice_consent=True), 1).status_code == 403


def test_the_ways_come_in_an_order_of_each_trials_own():
    trials = Device(make_study(mode="voice"), voice_consent=True).reach_songs()
    orders = {tuple(trial["steps"]) for trial in trials}
    assert len(orders) > 1
    assert {(order[0], len(set(order))) for order in orders} == {("theme", 9)}


def test_both_parts_are_stored_as_sent_and_complete_the_session(monkeypatch):
    monkeypatch.setattr(audio, "audio_available", lambda: False)
    device = singer(exit_completed="PAID")
    own = reach_own_song(device)
    device.finish(own)
    assert device.state()["exit"] is None

    sing(device, own["first_step"], song_title="song 2", method="words", passage="Chorus")
    device.finish(own)
    assert (device.state()["exit"]["code"], device.enrolment().expected_tasks) == ("PAID", 3)
    takes = VoiceTake.objects.order_by("step")
    assert {take.file.read() for take in takes} == {wav()}
    assert set(takes.values_list("part", "method", "articulation", "passage", "seconds")) == {
        ("prescribed", "hummed", "legato", "", 1),
        ("prescribed", "ta", "legato", "", 1),
        ("own_choice", "words", "", "Chorus", 1),
    }
    assert takes.last().task.song_title == "Song 2"
    covered = coverage(device.enrolment().study).values()
    assert Coverage(*map(sum, zip(*covered, strict=True))) == Coverage(sung=3)


def test_a_recording_is_stored_once_and_a_rival_leaves_no_file(voices):
    device = singer()
    step = device.reach_songs()[0]["first_step"] + 1
    replies = [
        sing(device, step),
        sing(device, step),
        sing(device, step, wav(sample=b"\2\0")),
        sing(device, step, upload_id="another"),
    ]
    assert [reply.status_code for reply in replies] == [201, 200, 409, 409]
    assert list(voices.iterdir()) == [Path(VoiceTake.objects.get().file.path)]


@pytest.mark.parametrize(
    "sound",
    [b"", b"not sound", wav()[:30], wav(0), wav(rate=16_000), wav(61, rate=4000)],
    ids=["empty", "text", "cut", "no samples", "low rate", "long"],
)
def test_a_file_that_will_not_do_is_named(sound):
    device = singer()
    step = device.reach_songs()[0]["first_step"] + 1
    assert faulty_fields(sing(device, step, sound)) == (400, ["file"])
    assert not Task.objects.exists()


def test_nothing_is_sung_at_other_steps():
    device = singer()
    for step in (0, device.reach_songs()[0]["first_step"], 99):
        assert faulty_fields(sing(device, step)) == (400, ["step"])


def test_a_declined_song_is_replaced_once_and_a_declined_way_is_not_owed():
    device = singer(own_songs=0)
    [first] = device.reach_songs()
    for _ in range(2):
        assert device.post("session/declines", {"step": first["first_step"]}).status_code == 204
    [second] = device.state()["parts"]
    assert second["song"] != first["song"]

    device.post("session/declines", {"step": second["first_step"] + 1})
    sing(device, second["first_step"] + 2)
    device.finish(second)
    assert (device.state()["outcome"], device.enrolment().expected_tasks) == ("completed", 1)


def test_a_theme_keeps_the_score_that_was_shown():
    song = make_song(score_image=ContentFile(b"old", "score.png"))
    device = singer(songs=[song])
    [trial] = device.reach_songs()
    song.score_image.save("score.png", ContentFile(b"new"))
    assert device.client.get(trial["score"]).getvalue() == b"old"


@pytest.mark.django_db(transaction=True)
def test_withdrawal_erases_recordings_and_typed_titles(voices):
    device = singer()
    sing(device, reach_own_song(device)["first_step"], song_title="Our song")
    assert not Song.objects.get(song_title="Our song").published

    device.client.delete("/api/v1/session")
    assert list(voices.iterdir()) == []
    assert Song.objects.count() == 3
