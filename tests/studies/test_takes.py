import pytest

from collection.models import Song, Study, Task
from tests.factories import make_song, make_study, task_body
from tests.studies.device import Device, faulty_fields

pytestmark = pytest.mark.django_db


@pytest.fixture
def device():
    return Device(make_study(songs=[make_song("Old", lyrics="words")]))


def test_a_take_survives_a_rename_a_removal_and_a_closing(device):
    [trial] = device.reach_songs()
    assert device.take(trial, 0).status_code == 201
    Song.objects.get().rename("New")
    Song.objects.update(lyrics="")
    Study.objects.get().songs.set([make_song("Old")])
    Study.objects.update(status="closed")

    assert device.take(trial, 0).status_code == 200
    assert device.take(trial, 1, task_order=9, cue="title").status_code == 201
    assert (
        list(Task.objects.values_list("song_id", "task_order", "cue")) == [("New", 1, "lyrics")] * 2
    )


def test_a_plain_clients_replay_is_recognised_after_a_rename(device):
    body = task_body(Song.objects.get())
    device.post("tasks", body)
    Song.objects.get().rename("New")
    assert device.post("tasks", body).status_code == 200


@pytest.mark.parametrize("second", [{"tap_data": [0, 1]}, {"upload_id": "another"}])
def test_a_step_makes_one_task_and_a_rival_take_flags_it(device, second):
    [trial] = device.reach_songs()
    device.take(trial)
    assert device.take(trial, **second).status_code == 409
    assert Task.objects.values_list("tap_count", "flags").get() == (5, "second_take")


def test_a_lyrics_only_take_after_the_clip_is_flagged(device):
    [trial] = device.reach_songs()
    device.report(trial["first_step"] + 3, plays=1)
    device.take(trial, 0)
    assert Task.objects.get().flags == "heard_first"


@pytest.mark.parametrize("position", ["first", 0, 10**30, []])
def test_a_bad_trial_is_named(device, position):
    body = task_body(Song.objects.get(), trial=position)
    assert faulty_fields(device.post("tasks", body)) == (400, ["trial"])
