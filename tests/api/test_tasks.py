import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from collection.models import Participant, Task
from collection.tasks.storing import build_task
from collection.tasks.validation import MAX_TAPS
from tests.factories import (
    account_client,
    make_account,
    make_participant,
    make_song,
    make_study,
    make_task,
    participant_client,
    participant_token,
    task_body,
)

URL = "/api/v1/tasks"


@pytest.fixture
def study(db):
    return make_study(owner=make_account())


@pytest.fixture
def song(study):
    return study.songs.first()


@pytest.fixture
def participant(study):
    return make_participant(study)


@pytest.fixture
def client(participant):
    return participant_client(participant)


def faulty_fields(response):
    return [error["field"] for error in response.json()["errors"]]


def test_a_task_is_stored_as_sent(client, participant, song):
    lists = {
        "tap_data": [2.5, 2.9],
        "tap_off_data": [3.0, None],
        "tap_x_data": [10.0, 20.5],
        "tap_y_data": [30.0, 40.5],
        "tap_off_x_data": [11.0, None],
        "tap_off_y_data": [-4.0, None],
    }
    body = task_body(song, **lists, pad_height=400)

    assert client.post(URL, body).status_code == 201

    task = Task.objects.get()
    assert {name: getattr(task, name) for name in lists} == lists
    assert (task.user, task.song, task.pad_height) == (participant, song, 400)
    assert client.get(f"{URL}/{body['upload_id']}").json().items() >= body.items()


def test_the_papers_join_works_on_the_live_database(participant, song):
    make_task(participant, song, tap_data=[0.5, 1.25])
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT song_title, user_id, tap_data FROM tasks"
            " JOIN songs USING (song_title) JOIN users USING (user_id)"
        )
        assert cursor.fetchall() == [(song.song_title, participant.user_id, "0.5, 1.25")]


@given(st.lists(st.none() | st.floats(-1e10, 1e10), max_size=20))
def test_numbers_come_back_exactly(participant, song, heights):
    task = make_task(participant, song, tap_data=[0] * len(heights), tap_y_data=heights)
    assert Task.objects.get(pk=task.pk).tap_y_data == heights


@pytest.mark.parametrize("presses", [[], [1.0], [1.0, 1.0, 2.0], list(range(MAX_TAPS))])
def test_few_equal_or_many_taps_are_valid(client, song, presses):
    assert client.post(URL, task_body(song, tap_data=presses)).status_code == 201
    assert Task.objects.get().tap_off_data == [None] * len(presses)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("tap_data", [0, float("nan")]),
        ("tap_data", [0, float("inf")]),
        ("tap_data", [0, 10**400]),
        ("tap_data", [0, None]),
        ("tap_data", [0, True]),
        ("tap_data", [2, 1]),
        ("tap_data", "0, 1"),
        ("tap_data", list(range(MAX_TAPS + 1))),
        ("tap_y_data", [1, 2]),
        ("song_title", "No such song"),
        ("song_title", "a\x00b"),
        ("song_familiarity", float("nan")),
        ("song_familiarity", 6),
        ("pad_width", float("inf")),
        ("audio_helpful", 7),
        ("with_music", 2),
        ("upload_id", "a/b"),
        ("user_id", "someone else"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_refused_by_field(client, song, field, value):
    body = json.dumps(task_body(song) | {field: value})
    response = client.post(URL, body, content_type="application/json")
    assert (response.status_code, faulty_fields(response)) == (400, [field])
    assert not Task.objects.exists()


@pytest.mark.parametrize("body", ["[]", "{", "[" * 50_000], ids=["list", "cut", "deep"])
def test_a_body_that_is_no_json_object_is_refused(client, body):
    response = client.post(URL, body, content_type="application/json")
    assert (response.status_code, faulty_fields(response)) == (400, [None])


def test_a_song_outside_the_study_is_refused(client):
    response = client.post(URL, task_body(make_song("Elsewhere")))
    assert faulty_fields(response) == ["song_title"]


def test_sending_a_task_again_stores_it_once(client, song):
    body = task_body(song)
    first, second = client.post(URL, body), client.post(URL, body)
    assert (first.status_code, second.status_code) == (201, 200)
    assert first.json() == second.json()
    assert Task.objects.count() == 1


def test_the_same_id_with_other_content_is_a_conflict(client, song):
    client.post(URL, task_body(song, upload_id="take", tap_data=[0, 1]))
    response = client.post(URL, task_body(song, upload_id="take", tap_data=[0, 2]))
    assert (response.status_code, faulty_fields(response)) == (409, ["upload_id"])
    assert Task.objects.get().tap_data == [0, 1]


def test_ten_replays_at_once_store_one_task(server):
    study = make_study()
    headers = {"Authorization": f"Bearer {participant_token(make_participant(study))}"}
    body = task_body(study.songs.first())

    def send(_):
        return requests.post(server.url + URL, json=body, headers=headers).status_code

    with ThreadPoolExecutor(10) as pool:
        assert sorted(pool.map(send, range(10))) == [200] * 9 + [201]
    assert Task.objects.count() == 1


def test_a_rating_is_written_once(client, song):
    body = task_body(song)
    client.post(URL, body)

    def rate(value):
        return client.patch(f"{URL}/{body['upload_id']}", {"song_familiarity": value}).status_code

    assert [rate(3.5), rate(3.5), rate(1)] == [200, 200, 409]
    assert client.post(URL, body).status_code == 200
    assert Task.objects.get().song_familiarity == 3.5


def test_a_participant_cannot_reach_another_ones_tasks(client, study, song):
    other = make_task(make_participant(study), song)
    assert client.get(URL).json()["results"] == []
    assert client.get(f"{URL}/{other.upload_id}").status_code == 404
    assert client.patch(f"{URL}/{other.upload_id}", {"song_familiarity": 1}).status_code == 404


def test_an_owner_filters_and_pages_through_tasks(study, participant, song):
    wanted = [make_task(participant, song, task_order=n, with_music=1).pk for n in range(3)]
    make_task(participant, song, task_order=9)
    owner = account_client(study.owners.get())

    first = owner.get(URL, {"study": study.slug, "with_music": 1, "page_size": 2}).json()
    second = owner.get(first["next"]).json()

    assert [task["id"] for task in first["results"] + second["results"]] == wanted
    assert second["next"] is None


def test_owners_write_analysts_read_and_others_do_neither(study, participant, song):
    analyst, outsider = make_account("analyst"), make_account("outsider")
    study.analysts.add(analyst)
    body = task_body(song, user_id=participant.user_id)
    clients = [account_client(account) for account in (outsider, analyst, study.owners.get())]

    assert [client.post(URL, body).status_code for client in clients] == [400, 400, 201]
    assert [len(client.get(URL).json()["results"]) for client in clients] == [0, 1, 1]


def test_renaming_a_song_keeps_its_tasks(participant, song):
    make_task(participant, song)
    song.rename("Another name")
    assert Task.objects.get().song_title == "Another name"
    connection.check_constraints()


def test_a_digest_never_changes_since_resends_and_imports_are_known_by_it():
    sent = {"upload_id": "a", "song_title": "Café", "with_music": 0}
    sent |= {"tap_data": [0, 1e-7, 0.1 + 0.2, 1.7e9], "tap_y_data": [-0.0, None, 5e-5, 1e10]}
    assert build_task(Participant(user_id="U"), sent).digest == "efee0da110c59b02b49abfd286f455de"
