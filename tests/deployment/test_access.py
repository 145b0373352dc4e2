"""Every URL, by every method, as everyone who should not be let in.

A new URL fails `test_every_url_has_a_stated_audience` until it is listed here.
"""

import re
from http.cookies import SimpleCookie

import pytest
from django.db import connection, transaction
from django.urls import URLResolver, get_resolver

from tests.deployment.world import ACCOUNTS, World

pytestmark = pytest.mark.django_db

AUDIENCES = {
    "anyone": {"stranger", "participant"} | ACCOUNTS,
    "participants": {"participant"},
    "participants and accounts": {"participant"} | ACCOUNTS,
    "accounts": ACCOUNTS,
    "analysts": {"analyst", "owner", "administrator"},
    "owners": {"owner", "administrator"},
    "administrators": {"administrator"},
}
STUDY = "console/studies/{slug}/"
# The subject of each URL is one study, its private song, and a participant other than the caller.
URLS = {
    "anyone": [
        *("", "healthz", "api/docs", "api/schema", "api/v1/search", "api/v1/search/audio"),
        *("s/{slug}/", "api/v1/enrolments", "console/login/", "console/logout/"),
        # The link itself is the credential.
        *("console/welcome/{uidb64}/{token}/", "survey/{key}/", "legacy/{key}/"),
        *("legacy/{key}/lyrics.csv", "legacy/{key}/files/{song_id}.{suffix}"),
        *("legacy/{key}/record/userInfo", "legacy/{key}/record/taskInfo"),
    ],
    "participants": [
        f"api/v1/session{rest}"
        for rest in (
            *("", "/progress", "/answers", "/no-sound", "/refusals", "/private-link"),
            *("/sound-check/{count}", "/practice/{position}", "/clips/{position}"),
            *("/declines", "/refusals/audio", "/scores/{position}"),
        )
    ],
    "participants and accounts": [
        "api/v1/users",
        "api/v1/tasks",
        "api/v1/results",
        "api/v1/tasks/audio",
    ],
    "accounts": [
        *("api/v1/songs", "console/", "console/account/", "console/account/token/"),
        *("console/songs/", "console/songs/upload/"),
        "console/songs/upload/{key}/",  # Each account has its own keys.
    ],
    "analysts": [
        *("api/v1/songs/{pk}", "api/v1/users/{user_id}", "api/v1/tasks/{upload_id}"),
        "api/v1/studies/{slug}/exports/{name}",
        *("console/songs/{pk}/", "console/songs/{pk}/sound", "console/songs/melodies/{pk}/sound"),
        *(STUDY + rest for rest in ("", "qr.png", "songs/", "songs/survey/", "export/")),
        *(STUDY + rest for rest in ("participants/", "participants/{pk}/")),
        *(STUDY + rest for rest in ("takes/", "takes/{pk}/", "takes/{pk}/sound")),
        *(STUDY + rest for rest in ("analysis/", "analysis/two-songs/")),
        *(STUDY + "takes/{pk}/" + rest for rest in ("recording", "transcription/sound")),
        "console/songs/{pk}/score",
        STUDY + "analysis/{pk}/{name}.{file_format}",
    ],
    "owners": [
        *("console/songs/{pk}/delete/", "console/songs/melodies/{pk}/choose/"),
        *(STUDY + rest for rest in ("settings/", "status/", "delete/", "preview/", "lab/")),
        *(STUDY + rest for rest in ("songs/add/", "songs/remove/", "sharing/", "sharing/remove/")),
        *(STUDY + "songs/survey/" + rest for rest in ("add/", "change/", "top/")),
        *(STUDY + "participants/" + rest for rest in ("payments/", "kept-aside/{pk}/")),
        *(STUDY + "participants/{pk}/" + rest for rest in ("exclude/", "erase/")),
        *(STUDY + "takes/{pk}/" + rest for rest in ("exclude/", "transcription/")),
    ],
    "administrators": ["console/people/", "console/people/log/", "console/people/{pk}/"],
}
WRITES = ("POST", "PUT", "PATCH", "DELETE")
REFUSALS = {401, 403, 404, 405, "sign in"}
SECRETS = ("Unreleased", "classified lyrics", "Klingon", "their-upload", "RECRUIT1")


def routes(patterns, prefix=""):
    """Each URL of the URLconf, with its parameters as {name}."""
    for each in patterns:
        route = re.sub(r"\(\?P<(\w+)>.*?\)|<(?:\w+:)?(\w+)>", r"{\1\2}", str(each.pattern))
        route = prefix + re.sub(r"[\^$\\*+]", "", route)
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, route)
        else:
            yield route


@pytest.fixture
def world():
    return World()


def attempt(client, method, path):
    """The status, the secrets in the reply, and whether a row changed. Changes are undone."""
    changed = []

    def watch(execute, sql, parameters, many, context):
        result = execute(sql, parameters, many, context)
        if sql.startswith(("INSERT", "UPDATE", "DELETE")) and "django_session" not in sql:
            changed.append(sql.startswith("INSERT") or context["cursor"].rowcount > 0)
        return result

    body, content_type = ("{}", "application/json") if path.startswith("/api/") else ("", "")
    cookies = SimpleCookie(client.cookies)
    with transaction.atomic(), connection.execute_wrapper(watch):
        response = client.generic(method, path, body if method in WRITES else "", content_type)
        text = response.getvalue().decode(errors="replace")
        transaction.set_rollback(True)
    client.cookies = cookies
    sent_to_sign_in = response.get("Location", "").startswith("/console/login/")
    status = "sign in" if sent_to_sign_in else response.status_code
    return status, [secret for secret in SECRETS if secret in text], any(changed)


def test_every_url_has_a_stated_audience():
    listed = [route for group in URLS.values() for route in group]
    assert sorted(routes(get_resolver().url_patterns)) == sorted(listed)


@pytest.mark.parametrize(
    ("role", "by_token"),
    [
        *[(role, False) for role in ("stranger", "participant", "analyst", "other owner", "owner")],
        *[(role, True) for role in ("analyst", "other owner")],
    ],
)
def test_whoever_is_outside_a_urls_audience_is_refused_and_changes_nothing(world, role, by_token):
    client, let_in = world.client(role, by_token=by_token), []
    for audience, group in URLS.items():
        for route in [] if role in AUDIENCES[audience] else group:
            for method in ("GET", *WRITES):
                status, secrets, changed = attempt(client, method, world.path(route))
                if status not in REFUSALS or secrets or changed:
                    let_in.append((method, route, status, secrets, changed))
    assert let_in == []


@pytest.mark.parametrize("role", ["stranger", "participant", "other owner", "analyst"])
def test_what_is_open_to_someone_shows_nothing_that_is_not_theirs(world, role):
    client = world.client(role)
    allowed = set(SECRETS) - {"RECRUIT1"} if role == "analyst" else set()
    for audience, group in URLS.items():
        for route in group if role in AUDIENCES[audience] else []:
            assert set(attempt(client, "GET", world.path(route))[1]) <= allowed, route


def test_an_analyst_can_change_nothing_that_they_can_read(world):
    client = world.client("analyst")
    for route in URLS["analysts"]:
        for method in WRITES:
            assert not attempt(client, method, world.path(route))[2], (method, route)


def test_another_owner_cannot_reach_a_row_through_their_own_study(world):
    client = world.client("other owner")
    for route in URLS["analysts"] + URLS["owners"]:
        for method in ("GET", "POST") if route.startswith(STUDY) and "{pk}" in route else ():
            status, secrets, changed = attempt(client, method, world.path(route, slug="mine"))
            assert (status in (404, 405), secrets, changed) == (True, [], False), (method, route)


@pytest.mark.parametrize("audience", ["participants", "analysts", "owners", "administrators"])
def test_the_same_urls_do_answer_their_audience(world, audience):
    """Or else the refusals above might only be mistyped paths."""
    client, refused = world.client(audience.removesuffix("s")), []
    for route in URLS[audience]:
        statuses = (attempt(client, method, world.path(route))[0] for method in ("GET", "POST"))
        if all(status in REFUSALS for status in statuses):
            refused.append(route)
    assert refused == []
