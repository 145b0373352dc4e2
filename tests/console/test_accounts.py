from io import StringIO

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client
from rest_framework.authtoken.models import Token

from qbtserver.console.accounts import first_sign_in_path
from tests.console.pages import url

pytestmark = pytest.mark.django_db

PASSWORD = "correct horse battery"


def set_password(link, password=PASSWORD):
    client = Client()
    form_url = client.get(link).url
    client.post(form_url, {"new_password1": password, "new_password2": password})
    return client


def invite_by_command(*arguments):
    out = StringIO()
    call_command("invite", *arguments, stdout=out)
    return out.getvalue().splitlines()[-1]


def test_the_first_link_makes_an_administrator_and_works_once():
    link = first_sign_in_path()
    assert not User.objects.get().has_usable_password()

    assert set_password(link).get(url("people")).status_code == 200
    assert first_sign_in_path() is None
    assert "expired" in Client().get(link).text


def test_a_restart_before_signing_in_makes_no_second_account():
    first_sign_in_path()
    assert set_password(first_sign_in_path()).get(url("home")).status_code == 200
    assert User.objects.count() == 1


def test_a_weak_password_is_refused():
    set_password(first_sign_in_path(), "password")
    assert not User.objects.get().has_usable_password()


def test_the_command_resets_a_forgotten_password_whatever_the_letter_case(owner, admin_console):
    set_password(invite_by_command("OWNER"))
    owner.refresh_from_db()
    assert owner.check_password(PASSWORD)
    assert not owner.is_superuser


def test_the_command_names_what_is_wrong_with_a_name():
    with pytest.raises(CommandError, match="valid username"):
        invite_by_command("two words")


def test_an_administrator_invites_a_colleague_who_cannot_invite(admin_console):
    link = admin_console.post(url("people"), {"name": "ada@example.org"}).context["link"]
    colleague = set_password(link)
    assert colleague.get(url("home")).status_code == 200
    assert colleague.post(url("people"), {"name": "eve"}).status_code == 403


def test_disabling_an_account_ends_its_session_token_and_links(admin_console, console, owner):
    Token.objects.create(user=owner)
    link = admin_console.post(url("person", owner)).context["link"]
    admin_console.post(url("person", owner), {"disable": ""})
    assert console.get(url("home")).status_code == 302
    assert not Token.objects.exists()
    assert "expired" in Client().get(link).text


def test_changing_the_password_keeps_this_session(console, owner):
    passwords = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    console.post(url("account"), {"old_password": "a long test password", **passwords})
    owner.refresh_from_db()
    assert owner.check_password(PASSWORD)
    assert console.get(url("home")).status_code == 200


def test_a_token_is_shown_once_and_stops_when_replaced_or_revoked(console):
    def status(key):
        return Client().get("/api/v1/tasks", headers={"Authorization": f"Token {key}"}).status_code

    old, new = (console.post(url("token")).context["token"].key for _ in range(2))
    assert (status(old), status(new)) == (401, 200)
    assert new not in console.get(url("account")).text
    console.post(url("token"), {"revoke": ""})
    assert status(new) == 401
