import pytest

from tests.browser.participant import Person


@pytest.fixture
def person(phone):
    """Someone on a phone. An error in any of the page's scripts fails the test."""
    errors = []
    phone.on("pageerror", lambda error: errors.append(error))
    yield Person(phone)
    assert errors == []
