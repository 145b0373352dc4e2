import pytest

from tests.corpora import unavailable
from tests.services import Missing, ObjectStore, Postgres


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    try:
        return (yield)
    except Missing as missing:
        unavailable(str(missing))


pytest_runtest_call = pytest_runtest_setup


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture
def object_store(tmp_path):
    with ObjectStore(tmp_path / "s3") as running:
        yield running
