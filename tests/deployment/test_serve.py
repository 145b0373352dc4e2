import json
import re
import signal
import socket
from contextlib import ExitStack

import pytest
import requests

from qbtserver.serving import greeting
from qbtserver.serving.lanes import THREADS
from tests.servers import Server, wait_until

SEARCH = b'{"onsets": [0, 0.5, 1, 2]}'


def head(path, length, extra=""):
    return (
        f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        f"Content-Length: {length}\r\n{extra}\r\n"
    ).encode()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data"), "--demo", "--workers=1") as running:
        wait_until(lambda: "running" in running.log.read_text())
        yield running


@pytest.fixture
def connect(demo):
    with ExitStack() as opened:

        def connect(sending=b""):
            client = opened.enter_context(socket.create_connection(("127.0.0.1", demo.port), 20))
            client.sendall(sending)
            return client

        yield connect


def read_to_end(client):
    return client.makefile("rb").read().decode()


def test_every_link_in_the_greeting_opens(demo):
    links = re.findall(r"http://\S+", demo.log.read_text())
    assert {"/console/welcome/", "/s/demo/"} <= set(re.findall(r"/\w+/\w+/", " ".join(links)))
    assert [requests.get(link).status_code for link in links] == [200] * len(links)


def test_the_greeting_gives_a_phone_this_machines_address(monkeypatch):
    monkeypatch.setattr(greeting, "local_addresses", lambda: ["192.168.1.7"])
    text = greeting.greeting("0.0.0.0", 8000, {"Tap": "/"}, qr_code=True)
    assert "http://localhost:8000/" in text
    assert "http://192.168.1.7:8000/" in text
    assert "█" in text


def test_a_port_in_use_is_named(demo):
    done = demo.try_qbt("serve", "--port", demo.port)
    assert done.returncode == 1
    assert f"Port {demo.port} is in use" in done.stderr


@pytest.mark.parametrize(
    ("env", "says"),
    [
        ({"QBT_DOMAIN": "https://qbt.example.org/"}, "QBT_DOMAIN must be a name such as"),
        ({"QBT_RATE_LIMITS": "maybe"}, "QBT_RATE_LIMITS must be on or off"),
        ({"DATABASE_URL": "mysql://localhost/qbt"}, "DATABASE_URL must start with"),
        ({"DATABASE_URL": "postgres://qbt@//no/such/socket/qbt"}, "The database cannot be used"),
    ],
)
def test_a_bad_setting_is_named_without_a_traceback(tmp_path, env, says):
    done = Server(tmp_path, **env).try_qbt("migrate")
    assert says in done.stderr
    assert "Traceback" not in done.stderr


def test_requests_that_arrive_slowly_hold_no_thread_and_are_answered_in_the_end(demo, connect):
    request = head("/api/v1/search", len(SEARCH), "Connection: close\r\n") + SEARCH
    cuts = [0, 10, len(request) - 5] * sum(THREADS.values())
    slow = [(connect(request[:cut]), request[cut:]) for cut in cuts]
    assert requests.get(f"{demo.url}/healthz", timeout=20).ok
    for client, rest in slow:
        client.sendall(rest)
        assert read_to_end(client).startswith("HTTP/1.1 200")


def test_stalled_recordings_hold_up_neither_uploads_nor_pages_nor_other_recordings(demo, connect):
    for _ in range(sum(THREADS.values())):
        stalled = head("/api/v1/search/audio", 2**21)
        connect(stalled.replace(b"application/json", b"multipart/form-data; boundary=x"))
    recording = {"file": ("a.wav", bytes(2**21)), "mode": (None, "tap")}
    refusal = requests.post(f"{demo.url}/api/v1/search/audio", files=recording, timeout=20).json()
    assert refusal["errors"][0]["field"] == "file"
    assert requests.post(f"{demo.url}/api/v1/tasks", json={}, timeout=20).status_code == 401
    assert requests.get(demo.url, timeout=20).ok


def test_requests_sent_back_to_back_are_all_answered(connect):
    last = head("/api/v1/search", len(SEARCH), "Connection: close\r\n") + SEARCH
    replies = read_to_end(connect((head("/api/v1/search", len(SEARCH)) + SEARCH) * 2 + last))
    assert replies.count("HTTP/1.1 200") == 3


def test_a_client_that_sends_all_of_a_large_body_still_sees_the_refusal(demo):
    response = requests.post(f"{demo.url}/api/v1/tasks", data=b" " * 20 * 2**20)
    assert (response.status_code, response.json()["errors"][0]["code"]) == (413, "too_large")


def test_a_chunked_body_is_refused_by_name(demo):
    response = requests.post(f"{demo.url}/api/v1/search", data=iter([SEARCH]))
    assert response.status_code == 411
    assert "Content-Length" in json.dumps(response.json())


def test_a_malformed_request_leaves_no_address_in_the_log(demo, connect):
    before = demo.log.read_text()
    assert read_to_end(connect(b"nonsense\r\n\r\n")).startswith("HTTP/1.1 400")
    assert "127.0.0.1" not in demo.log.read_text().removeprefix(before)


def test_it_stops_cleanly_and_starts_again_without_doubling_the_demo(demo):
    count = "print(Song.objects.count(), Study.objects.count(), User.objects.count())"
    before = demo.qbt("shell", "-v0", "-c", count)
    demo.process.send_signal(signal.SIGTERM)
    assert demo.process.wait() == 0
    demo.start()
    assert demo.qbt("shell", "-v0", "-c", count) == before
    assert "Traceback" not in demo.log.read_text()


def test_help_lists_the_products_own_commands_and_makes_no_database(tmp_path):
    text = Server(tmp_path).qbt("--help")
    assert "import_songs" in text
    assert "sqlflush" not in text
    assert not (tmp_path / "qbt.sqlite3").exists()
