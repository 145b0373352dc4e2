import pytest
from django.core.files.base import ContentFile

from collection.models import Recording
from tests.factories import make_song, make_study
from tests.studies.device import Device

pytestmark = pytest.mark.django_db

CLIP = b"0123456789"


@pytest.fixture
def device():
    recording = Recording.objects.create(
        sha256="0", file=ContentFile(CLIP, "clip.mp3"), content_type="audio/mpeg"
    )
    device = Device(make_study(songs=[make_song(recording=recording)]))
    device.reach_songs()
    return device


@pytest.mark.parametrize(
    ("asked", "status", "body", "span"),
    [
        ("", 200, CLIP, None),
        ("bytes=0-1", 206, b"01", "bytes 0-1/10"),
        ("bytes=7-", 206, b"789", "bytes 7-9/10"),
        ("bytes=-2", 206, b"89", "bytes 8-9/10"),
        ("bytes=-99", 206, CLIP, "bytes 0-9/10"),
        ("bytes=8-99", 206, b"89", "bytes 8-9/10"),
        ("bytes=10-", 416, b"", "bytes */10"),
        ("bytes=-0", 416, b"", "bytes */10"),
        ("bytes=5-2", 200, CLIP, None),
        ("bytes=0-1,4-5", 200, CLIP, None),
    ],
)
def test_ranges_are_honoured(device, asked, status, body, span):
    headers = {"Range": asked, "Accept": "audio/*"}
    reply = device.client.get("/api/v1/session/clips/1", headers=headers)
    assert (reply.status_code, reply.getvalue(), reply.get("Content-Range")) == (status, body, span)


def test_a_clip_is_only_for_someone_whose_trial_is_due(device, client):
    path = "/api/v1/session/clips/1"
    assert client.get(path).status_code == 401
    assert Device(device.enrolment().study).client.get(path).status_code == 404
    device.do_trials()
    assert device.client.get(path).status_code == 404


def test_a_lyrics_only_study_serves_no_clip():
    device = Device(make_study(conditions="long_term"))
    device.reach_songs()
    assert device.client.get("/api/v1/session/clips/1").status_code == 404
