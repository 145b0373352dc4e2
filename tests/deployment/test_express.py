"""The express lane must do what the views do, or else leave the request to them."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from django.db import connection
from django.forms import model_to_dict
from gunicorn.config import Config
from hypothesis import given
from hypothesis import strategies as st

from collection.models import Task
from qbtserver.serving.express import answer_together
from qbtserver.serving.express_http import read_express
from tests.factories import make_song, make_study
from tests.studies.device import Device

pytestmark = pytest.mark.django_db(transaction=True)

TAPS = [0, 0.4, 0.6, 1.3, 1.5, 2.1, 2.2, 3.0]


@pytest.fixture
def devices():
    study = make_study(songs=[make_song() for _ in range(12)], practice_trials=0)
    devices = [Device(study) for _ in range(3)]
    for device in devices:
        device.trials = device.reach_songs()
    return devices


def express(device, line, body, **headers):
    content = json.dumps(body)
    fields = {
        "Authorization": f"Bearer {device.token}",
        "Content-Type": "application/json",
        "Content-Length": len(content),
    } | headers
    head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return read_express(bytearray(f"{line} HTTP/1.1\r\n{head}\r\n{content}".encode()), Config())


def take(upload_id, **fields):
    usual = {"song_title": "Song 1", "trial": 1, "with_music": 0, "tap_data": TAPS}
    return {"upload_id": upload_id} | usual | fields


def together(*calls):
    batch = [express(*call) for call in calls]
    return answer_together(batch[0].handler, batch)


def upload_together(*pairs):
    return together(*((device, "POST /api/v1/tasks", body) for device, body in pairs))


def test_a_batch_stores_what_the_view_stores(devices):
    first, second, third = devices
    pairs = [
        (first, take("a")),
        (second, take("b", trial=2, with_music=1, tap_y_data=[5] * len(TAPS))),
        (third, take("c", trial=None, tap_data=[])),
    ]

    def stored():
        return [model_to_dict(task, exclude=["id"]) for task in Task.objects.order_by("upload_id")]

    replies = upload_together(*pairs)
    assert [reply.body for reply in replies] == list(
        Task.objects.order_by("upload_id").values("id", "upload_id")
    )
    batched = stored()
    assert [task["flags"] for task in batched] == ["", "flat copy", ""]
    Task.objects.all().delete()
    assert [device.post("tasks", body).status_code for device, body in pairs] == [201] * 3
    assert stored() == batched


@pytest.mark.parametrize(
    "fault",
    [
        {"upload_id": "a"},
        {"tap_data": [2, 1]},
        {"trial": None, "song_title": "Not in the study"},
    ],
)
def test_one_bad_take_leaves_the_whole_batch_unstored_and_unanswered(devices, fault):
    replies = upload_together((devices[0], take("a")), (devices[1], take("b") | fault))
    assert (replies, Task.objects.count()) == ([None, None], 0)


def test_nobody_is_told_that_a_take_is_stored_if_the_commit_fails(devices, monkeypatch):
    # Foreign keys are checked at the commit, after each insert has returned its id.
    monkeypatch.setattr("collection.studies.takes._place_in_study", lambda task: None)
    orphan = take("b", trial=None, song_title="No such song")
    assert upload_together((devices[0], take("a")), (devices[1], orphan)) == [None, None]
    assert not Task.objects.exists()


def test_the_withdrawn_and_the_rate_limited_are_left_to_the_view(devices, settings):
    settings.RATE_LIMITS = {"participant": (1, 10**9)}
    hasty, withdrawn, other = devices
    withdrawn.client.delete("/api/v1/session")
    replies = upload_together(
        (hasty, take("a")), (hasty, take("b", trial=2)), (withdrawn, take("c")), (other, take("d"))
    )
    assert [reply and reply.body["upload_id"] for reply in replies] == ["a", None, None, "d"]


def test_ratings_are_written_once_and_only_on_ones_own_take(devices):
    upload_together((devices[0], take("a")), (devices[1], take("b")))

    def rate(*ratings):
        calls = [(devices[who], f"PATCH /api/v1/tasks/{key}", body) for who, key, body in ratings]
        return [reply and reply.body for reply in together(*calls)]

    assert rate((0, "a", {"song_familiarity": 2.5}), (1, "b", {"audio_helpful": 3})) == [
        {"song_familiarity": 2.5, "audio_helpful": None},
        {"song_familiarity": None, "audio_helpful": 3},
    ]
    assert rate((0, "a", {"song_familiarity": 4, "audio_helpful": 1})) == [None]
    assert rate((0, "b", {"song_familiarity": 1})) == [None]
    ratings = Task.objects.order_by("upload_id").values_list("song_familiarity", "audio_helpful")
    assert list(ratings) == [(2.5, None), (None, 3)]


def test_reports_in_one_batch_each_advance_their_own_session(devices):
    def report(device, trial):
        return device, "POST /api/v1/session/progress", {"steps_done": trial["first_step"]}

    first, second, _ = devices
    calls = [(first, first.trials[4]), (second, second.trials[1]), (first, first.trials[2])]
    assert [reply.status for reply in together(*(report(*call) for call in calls))] == [204] * 3
    held = [[trial["position"] for trial in device.state()["parts"]] for device in devices]
    assert held == [list(range(5, 13)), list(range(2, 9)), list(range(1, 9))]


def test_an_outage_is_left_to_the_views_and_the_next_batch_connects_again(devices):
    connection.connection.close()
    assert upload_together((devices[0], take("a"))) == [None]
    assert upload_together((devices[0], take("a")))[0].status == 201


@pytest.mark.parametrize(
    "headers",
    [
        {"Authorization": "Token abc"},
        {"Content-Type": "text/plain"},
        {"Content-Length": 2},
        {"content-type": "application/json"},
        {"Expect": "100-continue"},
        {"Bad name": "x"},
    ],
)
def test_a_request_that_is_not_plain_is_not_express(devices, headers):
    assert express(devices[0], "POST /api/v1/tasks", take("a"))
    assert not express(devices[0], "POST /api/v1/tasks", take("a"), **headers)


@given(
    line=st.sampled_from([b"HTTP/1.1", b"HTTP/1.0"]) | st.binary(max_size=9),
    name=st.sampled_from([b"Content-Length", b"Connection", b"Expect", b"Host"]) | st.binary(),
    value=st.binary(),
    content=st.sampled_from([b"{}", b"[" * 5000]) | st.binary(),
)
def test_no_request_can_raise_in_the_event_loop(line, name, value, content):
    usual = b"Authorization: Bearer a\r\nContent-Type: application/json\r\nContent-Length: %d"
    head = [b"POST /api/v1/tasks " + line, name + b": " + value, usual % len(content)]
    request = read_express(bytearray(b"\r\n".join([*head, b"", content])), Config())
    assert request is None or (request.token, request.body) == ("a", json.loads(content))


def test_plain_http_is_not_express_where_it_should_be_redirected(devices, settings):
    settings.SECURE_SSL_REDIRECT = True
    upload = (devices[0], "POST /api/v1/tasks", take("a"))
    assert not express(*upload)
    assert express(*upload, **{"X-Forwarded-Proto": "https"})


def test_a_real_server_answers_a_crowd_and_explains_each_refusal(server, devices):
    def send(device, body):
        headers = {"Authorization": f"Bearer {device.token}"}
        return requests.post(f"{server.url}/api/v1/tasks", json=body, headers=headers, timeout=30)

    good = [
        (device, take(f"{device.session_id}-{n}", trial=n)) for device in devices for n in (1, 2)
    ]
    alone = send(*good[0])
    assert (alone.status_code, alone.json()["id"]) == (201, Task.objects.get().pk)
    assert "Allow" not in alone.headers, "The view answered, not the express lane."

    bad = [(devices[0], take("backwards", tap_data=[2, 1])), (devices[0], take("second"))]
    with ThreadPoolExecutor(8) as pool:
        statuses = [each.status_code for each in pool.map(send, *zip(*good, *bad, strict=True))]
    assert statuses == [200, *[201] * 5, 400, 409]
    assert Task.objects.count() == len(good)
    assert "Traceback" not in server.log.read_text()
