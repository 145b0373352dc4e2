import os
from urllib.parse import urlsplit

import pytest
from django.conf import settings as django_settings
from django.db import connection
from hypothesis import HealthCheck, settings

from tests.servers import Server

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
# For a longer hunt: pytest --hypothesis-profile=thorough
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=450)
settings.load_profile("quick")

# Playwright keeps an event loop running in the thread that makes the tests' queries.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"


@pytest.fixture(scope="session")
def database_url(django_db_setup):
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        return f"sqlite:///{name}"
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()


@pytest.fixture(scope="module")
def module_server(database_url):
    with Server(django_settings.DATA_DIR, DATABASE_URL=database_url) as running:
        yield running


@pytest.fixture
def server(module_server, transactional_db):
    """A real gunicorn on the test's own database, so the test can use the models too."""
    return module_server


def pytest_configure(config):
    config.addinivalue_line("markers", "database: uses the test database (added automatically)")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        asks_by_fixture = {"db", "transactional_db"}.intersection(item.fixturenames)
        if asks_by_fixture or item.get_closest_marker("django_db"):
            item.add_marker("database")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report
