import io

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from collection.models import Recording
from collection.studies.stimuli import freeze
from tests.console.pages import url
from tests.factories import make_participant, make_song, make_task


def image_file(name, file_format):
    file = io.BytesIO()
    Image.new("RGB", (4, 4)).save(file, file_format)
    return SimpleUploadedFile(name, file.getvalue())


def make_recording():
    file = ContentFile(b"RIFF and so on", "song.wav")
    return Recording.objects.create(sha256="0" * 64, file=file, content_type="audio/wav")


def give_image(console, song):
    details = {"song_title": song.song_title, "image": image_file("a.png", "PNG")}
    console.post(url("song", song), details)
    song.refresh_from_db()
    return song.score_image.name


@pytest.fixture
def delete(console, django_capture_on_commit_callbacks):
    def delete_and_commit(song):
        with django_capture_on_commit_callbacks(execute=True):
            console.post(url("delete-song", song))

    return delete_and_commit


def test_a_score_image_is_served_as_what_it_is_and_outlives_its_removal(console, owner):
    song = make_song("Theme", owner=owner)
    console.post(url("song", song), {"song_title": "Theme", "image": image_file("a.png", "JPEG")})
    response = console.get(url("score-image", song))
    assert response["Content-Type"] == "image/jpeg"
    assert response.getvalue() == image_file("a.png", "JPEG").read()
    song.refresh_from_db()
    console.post(url("song", song), {"song_title": "Theme", "remove_image": "on"})
    assert console.get(url("score-image", song)).status_code == 404
    assert song.score_image.storage.exists(song.score_image.name)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (image_file("a.gif", "GIF"), "not PNG or JPEG"),
        (SimpleUploadedFile("a.png", b"text"), "valid image"),
    ],
)
def test_another_kind_of_file_is_no_score_image(console, owner, file, cause):
    song = make_song("Theme", owner=owner)
    assert cause in console.post(url("song", song), {"song_title": "Theme", "image": file}).text


def test_a_deleted_song_takes_its_audio_and_every_image_it_had(console, owner, delete):
    song, other = make_song(owner=owner, recording=make_recording()), make_song(owner=owner)
    names = [song.recording.file.name, give_image(console, song), give_image(console, song)]
    others_image = give_image(console, other)
    freeze([song], notated=True)
    assert all(map(default_storage.exists, names))
    delete(song)
    assert not any(map(default_storage.exists, names))
    assert not Recording.objects.exists()
    assert default_storage.exists(others_image)


def test_shared_audio_stays_until_its_last_song_goes(owner, delete):
    recording = make_recording()
    first, second = (make_song(owner=owner, recording=recording) for _ in range(2))
    delete(first)
    assert default_storage.exists(recording.file.name)
    delete(second)
    assert not default_storage.exists(recording.file.name)


def test_a_song_that_must_be_kept_keeps_its_files(console, study, owner, delete):
    song = make_song(owner=owner, recording=make_recording())
    image = give_image(console, song)
    make_task(make_participant(study), song)
    delete(song)
    assert default_storage.exists(image)
    assert default_storage.exists(song.recording.file.name)
