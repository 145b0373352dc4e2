import logging
from datetime import timedelta

import pytest
from axes.models import AccessAttempt, AccessLog
from django.db import connection
from django.db.models import F
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from qbtserver import settings as deployed
from qbtserver.limits import counting
from qbtserver.models import RequestCount
from tests.factories import (
    account_client,
    make_account,
    make_participant,
    make_study,
    participant_client,
)

pytestmark = pytest.mark.django_db

FOREVER = 10**10
TAPS = {"onsets": [0, 0.5, 1, 2]}


def become_another_worker():
    counting._periods.clear()


@pytest.fixture
def allow(settings):
    def allow(scope, requests):
        settings.RATE_LIMITS = {scope: (requests, FOREVER)}

    become_another_worker()
    return allow


def search(**meta):
    return Client(**meta).post("/api/v1/search", TAPS, "application/json")


def test_a_flood_is_refused_in_the_error_shape_and_told_when_to_return(allow):
    allow("search", 3)
    assert [search().status_code for _ in range(4)] == [200, 200, 200, 429]
    refused = search()
    assert refused.json()["errors"][0]["code"] == "throttled"
    assert int(refused["Retry-After"]) > 0
    assert search(REMOTE_ADDR="10.0.0.2").status_code == 200


def test_the_count_is_shared_between_workers_and_holds_no_address(allow):
    allow("search", 2)
    statuses = []
    for _ in range(3):
        become_another_worker()
        statuses.append(search(REMOTE_ADDR="10.1.2.3").status_code)
    assert statuses == [200, 200, 429]
    assert "10.1.2.3" not in str(list(RequestCount.objects.values()))


def test_a_forwarded_header_is_ignored_without_a_proxy(allow):
    allow("search", 1)
    assert [search(HTTP_X_FORWARDED_FOR=f"10.0.0.{n}").status_code for n in (1, 2)] == [200, 429]


def test_behind_a_proxy_only_the_entry_that_it_added_counts(allow, settings):
    allow("search", 1)
    settings.PROXIES = 1
    headers = ["10.9.9.1, 10.0.0.1", "10.9.9.2, 10.0.0.1", "10.9.9.2, 10.0.0.2"]
    assert [search(HTTP_X_FORWARDED_FOR=each).status_code for each in headers] == [200, 429, 200]


def test_an_ipv6_subscriber_is_one_caller(allow):
    allow("search", 1)
    addresses = ["2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"]
    assert [search(REMOTE_ADDR=each).status_code for each in addresses] == [200, 429, 200]


def test_the_allowance_returns_with_the_next_period_and_old_counts_go(allow, settings, monkeypatch):
    settings.RATE_LIMITS = {"search": (1, 60)}
    monkeypatch.setattr(counting.time, "time", lambda: 6010)
    assert [counting.seconds_to_wait("search", "a") for _ in range(2)] == [0, 50]
    monkeypatch.setattr(counting.time, "time", lambda: 6070)
    assert counting.seconds_to_wait("search", "a") == 0
    assert RequestCount.objects.count() == 1


def test_participants_behind_one_address_each_have_an_allowance_and_experimenters_need_none(allow):
    allow("participant", 1)
    study = make_study()
    first, second = (participant_client(make_participant(study)) for _ in range(2))
    owner = account_client(make_account())
    clients = [first, second, first, owner, owner]
    assert [each.get("/api/v1/tasks").status_code for each in clients] == [200, 200, 429, 200, 200]


def test_a_classroom_of_a_hundred_fits_and_seldom_touches_the_database(allow, settings):
    settings.RATE_LIMITS = deployed.RATE_LIMITS
    assert not any(counting.seconds_to_wait("enrol", "school") for _ in range(300))
    # Everyone taps three songs of 20 notes in a minute, and each tap is a search.
    assert not any(counting.seconds_to_wait("search", "school") for _ in range(100 * 3 * 20))
    with CaptureQueriesContext(connection) as queries:
        assert not any(counting.seconds_to_wait("participant", str(n % 100)) for n in range(1500))
    assert not queries


@pytest.mark.django_db(transaction=True)
def test_counting_leaves_later_commits_durable(allow):
    allow("search", 5)
    counting.seconds_to_wait("search", "a")
    question, durable = {
        "sqlite": ("PRAGMA synchronous", 2),
        "postgresql": ("SHOW synchronous_commit", "on"),
    }[connection.vendor]
    with connection.cursor() as cursor:
        cursor.execute(question)
        assert cursor.fetchone() == (durable,)


def sign_in(password, name="owner"):
    form = {"username": name, "password": password}
    return Client(REMOTE_ADDR="10.1.2.3").post(reverse("console:login"), form)


def test_guessing_across_accounts_is_limited_by_address(allow):
    allow("sign-in", 2)
    assert [sign_in("wrong", name).status_code for name in "abc"] == [200, 200, 429]


def test_ten_wrong_passwords_lock_an_account_for_a_while_and_leave_no_address(caplog):
    caplog.set_level(logging.DEBUG, "axes")
    make_account()
    assert [sign_in("wrong").status_code for _ in range(10)] == [200] * 9 + [429]
    locked = sign_in("a long test password")
    assert (locked.status_code, "15 minutes" in locked.text) == (429, True)
    assert "10.1.2.3" not in caplog.text + str(list(AccessAttempt.objects.values()))

    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert sign_in("a long test password").status_code == 302
    assert not AccessLog.objects.exists()


@pytest.mark.parametrize(
    ("path", "megabytes"),
    [("/api/v1/tasks", 1), ("/api/v1/search", 1), ("/api/v1/search/audio", 25)],
)
def test_a_body_over_the_limit_is_refused_from_its_stated_length(client, path, megabytes):
    response = client.post(
        path, CONTENT_LENGTH=str(megabytes * 2**20 + 1), HTTP_AUTHORIZATION="Bearer any"
    )
    assert response.status_code == 413
    assert f"limit of {megabytes} MB" in response.json()["errors"][0]["message"]


def test_only_a_signed_in_experimenter_may_send_the_console_a_large_body(client):
    def upload():
        return client.post("/console/songs/upload/", {"padding": "x" * 2 * 2**20}).status_code

    assert upload() == 413
    client.force_login(make_account())
    assert upload() == 200
