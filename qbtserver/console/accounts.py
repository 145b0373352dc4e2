"""Experimenters' accounts. None has a default password: each is set through a one-time link."""

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

FIRST_ADMINISTRATOR = "admin"


def set_password_path(account: User) -> str:
    """A link that works until it is used, the account signs in, or three days pass."""
    key = urlsafe_base64_encode(str(account.pk).encode())
    return reverse("console:welcome", args=[key, default_token_generator.make_token(account)])


@transaction.atomic
def invite(name: str, *, administrator: bool = False) -> User:
    """The account of this name, made if need be. Raises ValidationError for an unfit name."""
    name = User.normalize_username(name.strip())
    account = User.objects.filter(username__iexact=name).first()
    if account is None:
        account = User(username=name)
        account.set_unusable_password()
        account.full_clean()
    account.is_active = True
    # A server's first account must be able to invite the rest.
    account.is_superuser |= administrator or not _administrators()
    account.save()
    return account


def first_sign_in_path() -> str | None:
    """A set-password link for as long as no administrator can sign in."""
    administrators = _administrators()
    if any(account.has_usable_password() for account in administrators):
        return None
    return set_password_path(administrators[0] if administrators else invite(FIRST_ADMINISTRATOR))


def _administrators() -> list[User]:
    return list(User.objects.filter(is_superuser=True, is_active=True).order_by("pk"))
