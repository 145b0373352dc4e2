import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, connection

from collection import group_commit
from collection.api.errors import Conflict
from collection.models import Task
from collection.tasks import storing
from collection.tasks.storing import build_task, store_task
from tests.factories import make_participant, make_song, make_study, task_body
from tests.servers import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


def store_together(*takes):
    """Each take is an upload id and its one tap. They all queue before any is written."""
    song = make_song()
    participant = make_participant(make_study(songs=[song]))

    def store(upload_id, tap):
        try:
            body = task_body(song, upload_id=upload_id, tap_data=[tap])
            return store_task(build_task(participant, body))
        finally:
            connection.close()

    with ThreadPoolExecutor(len(takes)) as pool, group_commit._turn:
        outcomes = [pool.submit(store, *take) for take in takes]
        if connection.vendor == "sqlite":
            wait_until(lambda: len(group_commit._queue) == len(takes))
    return outcomes


def test_tasks_that_arrive_together_share_a_writer_and_each_learns_its_own_id(monkeypatch):
    writers, insert = [], storing.insert

    def watched_insert(task):
        writers.append(threading.get_ident())
        insert(task)

    monkeypatch.setattr(storing, "insert", watched_insert)
    tasks = [each.result()[0] for each in store_together(("a", 1), ("b", 2), ("c", 3))]
    assert connection.vendor != "sqlite" or len(set(writers)) == 1
    assert {task.pk: task.upload_id for task in tasks} == dict(
        Task.objects.values_list("pk", "upload_id")
    )


def test_a_repeat_or_a_conflict_in_a_group_harms_none_of_the_others():
    good, *repeats, first, second = store_together(("a", 1), ("b", 2), ("b", 2), ("c", 3), ("c", 4))
    assert good.result()[1]
    assert sorted(each.result()[1] for each in repeats) == [False, True]
    assert {type(each.exception()) for each in (first, second)} == {Conflict, type(None)}
    assert Task.objects.count() == 3


def test_nobody_in_a_group_that_failed_is_told_that_it_is_stored(monkeypatch):
    def fail(*_):
        raise OperationalError("disk I/O error")

    monkeypatch.setattr(storing, "insert", fail)
    outcomes = store_together(("a", 1), ("b", 2), ("c", 3))
    assert [type(each.exception()) for each in outcomes] == [OperationalError] * 3
