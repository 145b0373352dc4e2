import pytest

from tests.console.pages import signed_in_client
from tests.factories import make_account, make_study


@pytest.fixture
def owner(db):
    return make_account("owner")


@pytest.fixture
def study(owner):
    return make_study(owner=owner)


@pytest.fixture
def console(owner):
    return signed_in_client(owner)


@pytest.fixture
def analyst_console(study):
    analyst = make_account("analyst")
    study.analysts.add(analyst)
    return signed_in_client(analyst)


@pytest.fixture
def admin_console(db):
    return signed_in_client(make_account("root", is_superuser=True))
