"""A voice study, with Chromium's fake microphone."""

import io
import wave

import numpy as np
from django.core.files.base import ContentFile
from matplotlib.image import imsave
from playwright.sync_api import expect

from collection.models import Decline, RefusedUpload, Song, VoiceTake
from tests.browser.participant import Auditor, Person, short_study
from tests.browser.study.takes import assert_stored_exactly_once
from tests.browser.test_search_page import PLAIN_HOST
from tests.factories import make_study, random_notes
from tests.search.sounds import hummed


def record(singer):
    singer.press("Record")
    expect(singer.page.get_by_text("Recording: 0 s")).to_be_visible()
    expect(singer.page.get_by_text("Recording: 0 s")).to_be_hidden()
    singer.press("Stop")
    expect(singer.button("Keep it")).to_be_enabled()


def test_a_voice_study_is_completed_and_exported(launch, server, tmp_path):
    short_study(mode="voice", voice_methods="hummed", songs_per_participant=1, own_songs=1)
    picture = io.BytesIO()
    imsave(picture, np.eye(40))
    for song in Song.objects.all():
        song.score_image.save("score.png", ContentFile(picture.getvalue()))
    (tmp_path / "hum.wav").write_bytes(hummed(random_notes(1)))
    page = launch(
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={tmp_path / 'hum.wav'}",
    )
    singer = Auditor(page)
    page.goto(f"{server.url}/s/pilot/")
    page.get_by_label("have my voice recorded").check()
    singer.consent()
    singer.pass_sound_check()
    singer.press("Use the microphone")
    for heading in ("Can we hear you?", "About you", "How it works"):
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
        singer.press("Continue")

    singer.sees("Listen to this theme")
    turned_down = singer.title()
    singer.press("Another song")
    expect(page.get_by_text("Song 2 of 2", exact=True)).to_be_visible()
    expect(page.locator(".notation img")).to_have_js_property("naturalWidth", 40)
    sung = singer.title()
    singer.press("Hear the theme")
    singer.press("Continue")
    record(singer)
    singer.sees("Hum the theme")

    # The recording waits on the device, across a reload, until it can be sent.
    page.route("**/tasks/audio", lambda route: route.abort())
    singer.press("Keep it")
    expect(page.get_by_text("Way 2 of 2")).to_be_visible()
    page.reload()
    singer.press("I can’t do this")
    singer.sees("Sending your answers")
    assert not VoiceTake.objects.exists()
    page.unroute("**/tasks/audio")

    page.get_by_label("Song title").fill("My own song")
    page.get_by_label("Which passage").fill("The chorus")
    page.get_by_label("Whistle").check()
    record(singer)
    singer.sees("Now choose a song yourself")
    singer.press("Keep it")
    singer.sees("Thank you")

    assert singer.faults == []
    assert (Decline.objects.count(), RefusedUpload.objects.count()) == (2, 0)
    takes = list(VoiceTake.objects.order_by("step"))
    assert sung != turned_down
    assert [(take.task.song_title, take.method, take.passage) for take in takes] == [
        (sung, "hummed", ""),
        ("My own song", "whistled", "The chorus"),
    ]
    originals = {take.file.read() for take in takes}
    for original in originals:
        with wave.open(io.BytesIO(original)) as file:
            assert file.getframerate() >= 44_100
            assert np.frombuffer(file.readframes(file.getnframes()), "<i2").max() > 1000
    assert {take.voice_processing for take in takes} == {False}

    server.qbt("export", tmp_path / "export", "--format", "voice")
    assert {path.read_bytes() for path in (tmp_path / "export").rglob("*.wav")} == originals


def test_over_plain_http_voice_explains_itself_and_tapping_works(launch, server):
    make_study("sung", mode="voice", songs=short_study(songs=1).songs.all())
    person = Person(
        launch(f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1", "--no-proxy-server")
    )
    person.page.goto(f"http://{PLAIN_HOST}:{server.port}/s/sung/")
    expect(person.page.get_by_text("only allow a microphone over HTTPS")).to_be_visible()
    expect(person.button("Take part")).to_be_disabled()

    person.start(f"http://{PLAIN_HOST}:{server.port}/s/pilot/")
    person.do_trials()
    person.sees("Thank you")
    assert_stored_exactly_once(person.takes)
