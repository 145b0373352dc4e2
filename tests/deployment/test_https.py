"""The processes that docker-compose.yml describes, run directly."""

import json
import os
import subprocess

import pytest
import requests

from tests.servers import PROJECT, Server
from tests.services import Caddy, program


@pytest.fixture(scope="module")
def app(tmp_path_factory, postgres):
    env = {"QBT_DOMAIN": "localhost", "DATABASE_URL": postgres.new_database()}
    with Server(tmp_path_factory.mktemp("data"), "--demo", **env) as running:
        yield running


@pytest.fixture(scope="module")
def caddy(tmp_path_factory, app):
    with Caddy(tmp_path_factory.mktemp("caddy"), app) as running:
        yield running


def compose_config(domain):
    command = [program("docker-compose"), "config", "--format=json"]
    env = os.environ | {"QBT_DOMAIN": domain}
    return subprocess.run(command, cwd=PROJECT, env=env, capture_output=True, text=True)


def test_the_compose_file_is_valid_and_publishes_only_caddy():
    services = json.loads(compose_config("qbt.example.org").stdout)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["caddy"]
    assert "such as qbt.example.org" in compose_config("").stderr


def test_the_deployment_check_is_clean_with_a_domain(tmp_path):
    server = Server(tmp_path, QBT_DOMAIN="qbt.example.org", DJANGO_ALLOW_ASYNC_UNSAFE="")
    assert "no issues" in server.qbt("check", "--deploy", "--fail-level=WARNING")


def test_an_experimenter_signs_in_over_https_with_secure_cookies(app, caddy):
    link = app.qbt("invite", "ada").split()[-1]
    browser = requests.Session()
    form = browser.get(caddy.url + link[link.index("/console") :], verify=caddy.authority)
    assert "max-age=31536000" in form.headers["Strict-Transport-Security"]
    fields = dict.fromkeys(["new_password1", "new_password2"], "a long test password")
    fields["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
    home = browser.post(form.url, fields, headers={"Origin": caddy.url}, verify=caddy.authority)
    assert home.url == f"{caddy.url}/console/"
    assert all(cookie.secure for cookie in browser.cookies)


def test_plain_http_is_redirected_except_for_the_2013_client(app, caddy):
    page = requests.get(f"{caddy.http_url}/s/demo/", allow_redirects=False)
    assert page.headers["Location"] == "https://localhost/s/demo/"
    base_url = app.qbt("create_study", "old", "--legacy-client").split()[-1]
    assert base_url.startswith("http://localhost/legacy/")
    url = base_url.replace("http://localhost", caddy.http_url).rstrip("/") + "/lyrics.csv"
    assert requests.get(url, allow_redirects=False).status_code == 200


def test_the_health_check_reaches_the_app_without_the_proxy(app):
    assert requests.get(f"{app.url}/healthz", allow_redirects=False).status_code == 200
    assert requests.get(app.url, allow_redirects=False).status_code == 301


def test_caddy_logs_an_outage_without_the_path_or_the_caller(app, caddy):
    app.stop()
    assert requests.get(f"{caddy.http_url}/legacy/very-secret/lyrics.csv").status_code == 502
    log = caddy.log.read_text()
    assert "502" in log
    assert "very-secret" not in log
    assert "remote_ip" not in log
