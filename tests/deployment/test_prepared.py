import pytest
from django.db.models import F
from django.forms import model_to_dict

from collection.models import Task
from collection.prepared import Prepared, insert, update
from collection.tasks.storing import build_task
from tests.factories import make_participant, make_song, make_study, make_task, task_body

pytestmark = pytest.mark.django_db


def tasks_of(title, with_music):
    tasks = Task.objects.filter(song=title, with_music=with_music, excluded=False).order_by("pk")
    return tasks.select_related("user", "trial").annotate(slug=F("study__slug"))


def everything_about(task):
    return model_to_dict(task), task.received_at, model_to_dict(task.user), task.trial, task.slug


@pytest.fixture
def songs():
    return [make_song("100% 'odd' %s"), make_song()]


@pytest.fixture
def participant(songs):
    return make_participant(make_study(songs=songs), age=40)


def test_a_prepared_query_gives_what_the_queryset_gives_for_any_arguments(songs, participant):
    for song, with_music in [(songs[0], 0), (songs[0], 0), (songs[0], 1), (songs[1], 0)]:
        make_task(participant, song, with_music=with_music, interruptions=["hidden"])
    prepared = Prepared(tasks_of)
    cases = {(songs[0].song_title, 0): 2, (songs[0].song_title, 1): 1, (songs[1].song_title, 1): 0}
    for arguments, count in cases.items():
        found = list(map(everything_about, prepared(*arguments)))
        assert found == list(map(everything_about, tasks_of(*arguments)))
        assert len(found) == count


def test_a_list_may_have_any_length(songs, participant, django_assert_num_queries):
    tasks = [make_task(participant, song) for song in songs]
    titles, keys = [song.song_title for song in songs], [task.pk for task in tasks]
    prepared = Prepared(lambda a, b: Task.objects.filter(song__in=a, pk__in=b))
    assert set(prepared(titles, [*keys, 2**62, None])) == set(tasks)
    assert prepared([titles[0], titles[0], '"{,}\\'], keys) == tasks[:1]
    assert prepared(titles, keys[1:]) == tasks[1:]
    with django_assert_num_queries(0):
        assert prepared([], keys) == prepared(titles, []) == prepared(titles, [None]) == []


def test_a_values_list_has_its_columns_converted(songs, participant):
    task = make_task(participant, songs[0], tap_data=[0.5, 1])
    prepared = Prepared(lambda pk: Task.objects.filter(pk=pk).values_list("preview", "tap_data"))
    assert prepared.first(task.pk) == (False, [0.5, 1.0])
    assert prepared.first(task.pk + 1) is None


def test_insert_and_update_store_what_save_stores(songs, participant):
    task = build_task(participant, task_body(songs[0]))
    insert([task])
    assert model_to_dict(Task.objects.get()) == model_to_dict(task)
    task.excluded, task.device_type = True, "not named, so not stored"
    update([task], "excluded")
    assert Task.objects.values_list("excluded", "device_type").get() == (True, "")
