"""Locking an account after wrong passwords, by its name alone."""

from typing import Any

from axes.backends import AxesStandaloneBackend
from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest


class LockingBackend(AxesStandaloneBackend, ModelBackend):
    """One backend rather than two, so that `login` need not be told which to use."""

    def authenticate(self, request: HttpRequest | None, *args: Any, **credentials: Any) -> Any:
        if request is not None:
            AxesStandaloneBackend.authenticate(self, request, *args, **credentials)
        return ModelBackend.authenticate(self, request, *args, **credentials)


def no_address(request: HttpRequest) -> None:
    """What django-axes is given to store in place of the caller's address."""
