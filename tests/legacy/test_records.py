import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from collection.legacy.bodies import TASK_KEYS, parse_body
from collection.models import Participant, RefusedUpload, Song, Task
from collection.studies.erasing import erase_participant
from tests.factories import make_account, make_participant, make_song, make_study, participant_token
from tests.legacy.bodies import TASK, TWO_RELEASES, USER, USER_ID, body

TITLE = TASK["song_title"]


@pytest.fixture
def study(db):
    return make_study(songs=[make_song(TITLE)], owner=make_account(), legacy_key="KEY")


@pytest.fixture
def post(client, study):
    def send(action, data, key="KEY"):
        response = client.generic("POST", f"/legacy/{key}/record/{action}Info", data, "")
        assert (response.status_code, response.content) == (200, b"success!")

    return send


def kept():
    return [bytes(upload.body) for upload in RefusedUpload.objects.order_by("pk")]


def test_answers_keep_their_raw_text_and_get_the_published_codes(post):
    post("user", body(USER))
    user = Participant.objects.get(user_id=USER_ID)
    assert user.specific_training == USER["specific_training"]
    assert (user.age, user.handedness, user.arrhythmic, user.theory_training) == (31, -1, -1, 0)
    assert not kept()


def test_a_task_is_stored_as_it_was_captured(post, study):
    post("task", body(TASK))
    task = study.tasks.get()
    assert (task.song_title, task.experimenter_id) == (TITLE, "Room 1 & 2")
    assert (task.device_type, task.task_order, task.song_familiarity) == ("iPod4,1", 4, 4.25)
    assert (task.tap_data, task.tap_off_data) == ([1.5, 2, 2.75], [1.6, 2.125, 3])
    assert (task.tap_y_data, task.tap_off_x_data) == ([100, 150.5, 90], [170, 171, 172])
    assert not kept()


def test_a_question_that_was_not_asked_is_null(post):
    post("task", body(TASK, with_music=1, song_familiarity="0.000000", experimenter_id="(null)"))
    task = Task.objects.get()
    assert (task.song_familiarity, task.experimenter_id) == (None, "")


def test_a_skip_is_a_task_without_taps(post):
    post("task", body(TASK, **dict.fromkeys(Task.TAP_LISTS, "")))
    assert (Task.objects.get().tap_count, kept()) == (0, [])


def test_tasks_may_come_before_their_user_and_all_may_come_again(post):
    for _ in range(2):
        post("task", body(TASK))
        post("task", body(TASK, with_music=1))
        post("user", body(USER))
    assert [task.user.age for task in Task.objects.all()] == [31, 31]
    assert not kept()


def test_other_content_under_the_same_ids_is_kept_too(post):
    post("user", body(USER))
    post("user", body(USER, age=32))
    post("task", body(TASK))
    post("task", body(TASK, tap_data="1.000000, 2.000000, 2.500000"))
    assert (Participant.objects.get().age, Task.objects.count()) == (31, 2)
    assert kept() == [body(USER, age=32)]


def test_release_lists_of_another_length_are_paired_by_time(post):
    for _ in range(2):
        post("task", body(TASK, **TWO_RELEASES))
    task = Task.objects.get()
    assert (task.tap_off_data, task.tap_off_y_data) == ([1.6, None, 3], [101, None, 91])
    assert kept() == [body(TASK, **TWO_RELEASES)]


def test_presses_that_run_backwards_are_ordered_and_flagged(post):
    post("task", body(TASK, tap_data="2.000000, 1.500000, 2.750000"))
    task = Task.objects.get()
    assert (task.tap_data, task.tap_y_data) == ([1.5, 2, 2.75], [150.5, 100, 90])
    assert (task.interruptions, len(kept())) == (["clock"], 1)


@pytest.mark.parametrize(
    "changes",
    [
        {"audio_helpful": "9"},
        {"task_order": "-1"},
        {"song_familiarity": "high"},
        {"tap_x_data": "1.000000"},
        {"tap_y_data": "1e300, 1.0, 2.0"},
        {"device_type": "x" * 500},
        {"experimenter_id": "nul\0"},
        {"song_title": "x" * 300},
        {"song_title": None},
        {"user_id": None},
        {"user_id": "a/b"},
        {"audio_helpful": "0&new_key=1"},
    ],
    ids=str,
)
def test_a_bad_value_costs_only_itself_and_the_body_is_kept(post, changes):
    post("task", body(TASK, **changes))
    assert Task.objects.get().tap_data == [1.5, 2, 2.75]
    assert kept() == [body(TASK, **changes)]


@pytest.mark.parametrize("data", [body(TASK, tap_data="1.0, oops"), b"\xff\x00{}", body(TASK)[:90]])
def test_a_body_without_readable_presses_is_kept_but_is_not_a_skip(post, data):
    post("task", data)
    assert (Task.objects.count(), kept()) == (0, [data])


def test_earlier_builds_are_understood(post):
    old_user = body(USER, specific_training=None).replace(b"arrhythmic", b"arrythmic")
    post("user", old_user)
    post("task", body(TASK, tap_off_x_data=None, tap_off_y_data=None))
    task = Task.objects.get()
    assert (task.user.arrhythmic, task.tap_off_x_data, kept()) == (-1, [None] * 3, [])


FREE_TEXT = st.lists(st.sampled_from([*"a &=%+;,é\n", "&task_order=", "&user_id="])).map("".join)


@given(title=FREE_TEXT, experimenter=FREE_TEXT)
def test_free_text_survives_without_escaping(title, experimenter):
    fields = TASK | {"song_title": title, "experimenter_id": experimenter}
    assert parse_body(body(fields), TASK_KEYS) == (fields, [])


def test_an_unknown_song_gets_one_private_placeholder(post, study):
    for order in (1, 2):
        post("task", body(TASK, song_title="New", task_order=order))
    song = Song.objects.get(song_title="New")
    assert (song.published, song.owner, song.tasks.count()) == (False, study.owners.get(), 2)
    assert not study.songs.contains(song)


def test_another_studys_private_song_and_participant_are_out_of_reach(post, study):
    secret = make_song("Secret", published=False)
    theirs = make_participant(make_study("other", songs=[secret]), user_id=USER_ID)
    for order in (1, 2):
        post("task", body(TASK, song_title="Secret", task_order=order))
    post("user", body(USER))

    theirs.refresh_from_db()
    assert (theirs.age, theirs.tasks.count(), secret.tasks.count()) == (None, 0, 0)
    ours = study.tasks.values_list("song", "user", "user__age")
    assert list(ours) == [("Secret (2)", f"{USER_ID}-2", 31)] * 2


def test_knowing_a_browser_participants_id_does_not_write_for_them(post, study):
    enrolled = make_participant(study, user_id=USER_ID)
    participant_token(enrolled)
    post("task", body(TASK))
    assert (enrolled.tasks.count(), study.tasks.count()) == (0, 1)


def test_erasure_takes_what_was_kept_aside_and_a_replay_restores_nothing(post):
    post("task", body(TASK, **TWO_RELEASES))
    erase_participant(Participant.objects.get())
    post("task", body(TASK, **TWO_RELEASES))
    post("user", body(USER))
    assert (Participant.objects.count(), Task.objects.count(), kept()) == (0, 0, [])


def test_a_wrong_key_stores_nothing_and_a_doubled_slash_is_forgiven(client, post):
    assert client.generic("POST", "/legacy/other/record/taskInfo", body(TASK)).status_code == 404
    assert not Task.objects.exists()
    post("task", body(TASK), key="KEY/")
    assert Task.objects.exists()


def test_a_real_server_takes_an_offline_session_all_at_once(server):
    study = make_study(status="closed", legacy_key="PRIVATE-KEY")

    def send(request):
        action, data = request
        head = f"POST /legacy/PRIVATE-KEY/record/{action}Info HTTP/1.1\r\nHost: 127.0.0.1\r\n"
        with socket.create_connection(("127.0.0.1", server.port)) as connection:
            connection.sendall(f"{head}Content-Length: {len(data)}\r\n\r\n".encode() + data)
            return connection.makefile().readline().strip()

    tasks = [
        ("task", body(TASK, song_title=f"New {order}", task_order=order, with_music=with_music))
        for order in range(51)
        for with_music in (0, 1)
    ]
    with ThreadPoolExecutor(30) as pool:
        replies = set(pool.map(send, [*tasks[:9], ("user", body(USER)), *tasks]))
    assert replies == {"HTTP/1.1 200 OK"}
    assert (study.tasks.count(), study.participants.get().age) == (102, 31)
    assert Song.objects.filter(song_title__startswith="New").count() == 51
    assert "PRIVATE-KEY" not in server.log.read_text()
