import errno
import gzip
import logging
import shutil
from types import SimpleNamespace

import pytest
from botocore.exceptions import EndpointConnectionError
from django import db
from django.test import Client

from collection.api.songs import SongViewSet
from collection.models import Revision
from qbtserver.web.logs import without_private_paths
from retrieval.index import index_path, refresh_index
from tests.factories import account_client, make_account, make_song

pytestmark = pytest.mark.django_db

GZIP = {"Accept-Encoding": "gzip"}


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def test_pages_allow_only_this_servers_own_scripts(client):
    policy = client.get("/")["Content-Security-Policy"]
    assert "default-src 'self';" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("path", ["/", "/static/shared/pad.js", "/static/base.css"])
def test_pages_and_static_files_are_compressed(client, path):
    packed = client.get(path, headers=GZIP).getvalue()
    assert len(packed) < len(gzip.decompress(packed)) / 2


def test_a_range_is_never_compressed(client):
    response = client.get("/static/base.css", headers=GZIP | {"Range": "bytes=0-499"})
    assert (response.status_code, len(response.getvalue())) == (206, 500)


def test_a_script_is_reused_only_while_its_content_is_the_same(settings, tmp_path):
    settings.STATICFILES_DIRS = [tmp_path]
    (tmp_path / "a.js").write_text("// one")
    first = Client().get("/static/a.js", headers=GZIP)
    assert first["Cache-Control"] == "no-cache"
    again = GZIP | {"If-None-Match": first["ETag"]}
    assert Client().get("/static/a.js", headers=again).status_code == 304
    (tmp_path / "a.js").write_text("// two")
    assert Client().get("/static/a.js", headers=again).status_code == 200


def test_an_unknown_api_path_is_json_and_an_unknown_page_is_a_page(client):
    assert client.get("/api/v1/nothing").json()["errors"][0]["code"] == "not_found"
    assert client.get("/nothing")["Content-Type"].startswith("text/html")


@pytest.mark.parametrize(
    ("error", "status", "says"),
    [
        (db.OperationalError("connection lost"), 503, "database is not available"),
        (OSError(errno.ENOSPC, "No space"), 503, "disk is full"),
        (EndpointConnectionError(endpoint_url="store"), 503, "file store is not available"),
        (ZeroDivisionError("a secret"), 500, "log"),
    ],
)
def test_a_failure_under_the_api_has_the_error_shape(monkeypatch, error, status, says):
    monkeypatch.setattr(SongViewSet, "list", raising(error))
    client = account_client(make_account())
    client.raise_request_exception = False
    response = client.get("/api/v1/songs")
    assert response.status_code == status
    assert says in response.json()["errors"][0]["message"]
    assert ("Retry-After" in response) == (status == 503)


def test_the_log_names_the_pattern_of_a_private_link_and_not_its_secret(caplog):
    caplog.handler.addFilter(without_private_paths)
    with caplog.at_level(logging.WARNING):
        Client(enforce_csrf_checks=True).post("/console/welcome/MQ/very-secret/")
    caplog.handler.removeFilter(without_private_paths)
    assert "/console/welcome/<" in caplog.text
    assert "very-secret" not in caplog.text


def test_health_follows_the_index(client):
    index_path().unlink(missing_ok=True)
    assert client.get("/healthz").json()["index"] == "missing"
    refresh_index()
    assert client.get("/healthz").json()["index"] == "ok"
    make_song()
    response = client.get("/healthz")
    assert (response.status_code, response.json()["index"]) == (200, "updating")


@pytest.mark.parametrize(("free", "disk", "status"), [(10**8, "low", 200), (10**6, "full", 503)])
def test_health_warns_before_the_disk_is_full(client, monkeypatch, free, disk, status):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
    response = client.get("/healthz")
    assert (response.status_code, response.json()["disk"]) == (status, disk)


def test_health_fails_without_the_database(client, monkeypatch):
    monkeypatch.setattr(Revision.objects, "exists", raising(db.OperationalError()))
    response = client.get("/healthz")
    assert (response.status_code, response.json()["database"]) == (503, "unreachable")
