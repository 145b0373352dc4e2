import csv
import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from urllib.request import Request, urlopen

import pytest
from django.db import connection
from rest_framework.authtoken.models import Token
from rest_framework.test import APIClient

from qbtserver.console.exports import FORMATS, Export, Selection
from qbtserver.console.models import AuditEntry
from tests.exports.reading import export
from tests.factories import (
    account_client,
    make_account,
    make_participant,
    make_study,
    make_task,
    participant_client,
)

URL = "/api/v1/studies/pilot/exports"


@pytest.fixture
def owner(transactional_db):
    return make_account()


@pytest.fixture
def task(owner):
    study = make_study(owner=owner)
    return make_task(make_participant(study), study.songs.first())


def unzipped(response):
    assert response.status_code == 200
    return zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content)))


def test_a_real_server_streams_the_same_files_as_the_command(server, owner, task):
    headers = {"Authorization": f"Token {Token.objects.create(user=owner).key}"}
    request = Request(f"{server.url}{URL}/onset", headers=headers | {"Accept": "application/zip"})
    with urlopen(request) as response:
        assert response.headers["Content-Disposition"] == 'attachment; filename="pilot-onset.zip"'
        archive = zipfile.ZipFile(io.BytesIO(response.read()))
    folder = export("--study", "pilot", "--format", "onset")
    # The server may score the take between the two exports.
    names = set(archive.namelist()) - {"manifest.json", "checksums.sha256", "scores.csv"}
    assert f"queries/{task.song_title}/{task.pk}.y_onset" in names
    assert all(archive.read(name) == (folder / name).read_bytes() for name in names)


def test_a_signed_in_browser_downloads_with_a_forms_ticks_and_is_logged(client, owner, task):
    client.force_login(owner)
    archive = unzipped(client.get(f"{URL}/csv?release=on"))
    assert json.loads(archive.read("manifest.json"))["left_out"] == {"users": 1, "tasks": 1}
    entry = AuditEntry.objects.get()
    assert (entry.account_name, entry.study, entry.detail) == ("owner", task.study, "csv-release")


def test_only_the_studys_own_people_download(task):
    analyst = make_account("analyst")
    task.study.analysts.add(analyst)
    assert APIClient().get(f"{URL}/csv").status_code == 401
    assert participant_client(task.user).get(f"{URL}/csv").status_code == 403
    assert account_client(make_account("stranger")).get(f"{URL}/csv").status_code == 404
    assert account_client(analyst).get(f"{URL}/payments").status_code == 403
    assert not AuditEntry.objects.exists()
    assert "tasks.csv" in unzipped(account_client(analyst).get(f"{URL}/csv")).namelist()


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("pdf", 404, "csv, sqlite"),
        ("csv?release=perhaps", 400, "release"),
        ("csv?release=", 400, "release"),
        ("csv?relase=true", 400, "relase"),
        ("payments?release=true", 400, "cannot be released"),
    ],
)
def test_a_bad_request_names_its_cause(owner, task, path, status, words):
    response = account_client(owner).get(f"{URL}/{path}")
    assert response.status_code == status
    assert words in response.content.decode()


def test_an_upload_during_an_export_neither_waits_nor_shows_in_it(task):
    def upload():
        make_task(make_participant(task.study), task.song)
        connection.close()

    tables = {}
    for file in Export(FORMATS["csv"], Selection()).files():
        text = b"".join(file.chunks()).decode("utf-8-sig")
        tables[file.path] = list(csv.reader(io.StringIO(text)))
        if file.path == "users.csv":
            with ThreadPoolExecutor() as pool:
                pool.submit(upload).result()
    assert task.study.tasks.count() == 2
    assert [row[0] for row in tables["tasks.csv"]] == ["id", str(task.pk)]


def test_an_abandoned_download_leaves_no_transaction_open(task, monkeypatch):
    def stored_elsewhere():
        count = task.study.tasks.count()
        connection.close()
        return count

    monkeypatch.setattr("qbtserver.console.exports.zipping.CHUNK_BYTES", 1)
    monkeypatch.setattr("qbtserver.console.exports.tables.BATCH", 1)
    make_task(task.user, task.song)
    chunks = Export(FORMATS["csv"], Selection()).zip()
    while b"tasks.csv" not in next(chunks):
        pass
    next(chunks), next(chunks)
    chunks.close()
    make_task(task.user, task.song)
    with ThreadPoolExecutor() as pool:
        assert pool.submit(stored_elsewhere).result() == 3
